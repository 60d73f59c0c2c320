import "@mantine/core/styles.css";
import "@mantine/dates/styles.css";
import "./theme.css";
import "./layout.css";
import "./parts.css";
import { MantineProvider } from "@mantine/core";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createCache } from "./api/cache";
import { App } from "./shell/App";
import { theme } from "./theme";

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <MantineProvider
      theme={theme}
      defaultColorScheme="auto"
      withCssVariables={false}
      withGlobalClasses={false}
    >
      <QueryClientProvider client={createCache()}>
        <App />
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
