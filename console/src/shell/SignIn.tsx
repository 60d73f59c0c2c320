import { Button, Center, Code, PasswordInput, Stack, Text } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { hasCode, post, SIGNED_OUT } from "../api/client";
import { Heading } from "../ui/Heading";
import { Notice } from "../ui/Notice";
import { Brand } from "./Brand";
import { OVERVIEW, STALE_LINK, useRoute } from "./routes";

export function SignIn() {
  const cache = useQueryClient();
  const [token, setToken] = useState("");
  const isStale = useRoute() === STALE_LINK;
  // Whoever sits down at this browser next must find nothing of what was read.
  useEffect(() => cache.removeQueries({ predicate: (it) => it.queryKey[0] !== "server" }), [cache]);
  const signIn = useMutation({
    mutationFn: () => post("signin", { token: tokenIn(token.trim()) }),
    onSuccess: () => {
      if (isStale) window.location.replace(OVERVIEW);
      return cache.invalidateQueries();
    },
  });
  const refusal = hasCode(signIn.error, SIGNED_OUT)
    ? "That is not this server's token. A generated one changes at each start."
    : signIn.error?.message;
  return (
    <Center component="main" mih="85vh" p="md">
      <form
        className="panel"
        onSubmit={(event) => {
          event.preventDefault();
          signIn.mutate();
        }}
      >
        <Stack p="xl" maw={400}>
          <Brand />
          <Heading>Sign in</Heading>
          {isStale && (
            <Notice tone="warn" title="That link no longer works">
              Its token is not this server's. A generated one changes at each start.
            </Notice>
          )}
          <Text inherit c="dimmed">
            Open the link that <Code>headwater serve</Code> printed, or enter the value of{" "}
            <Code>HEADWATER_TOKEN</Code>.
          </Text>
          <PasswordInput
            label="Token"
            required
            withAsterisk={false}
            autoComplete="current-password"
            value={token}
            error={refusal}
            errorProps={{ role: "alert" }}
            onChange={(event) => setToken(event.target.value)}
          />
          <Button type="submit" loading={signIn.isPending}>
            Sign in
          </Button>
        </Stack>
      </form>
    </Center>
  );
}

/** People paste the whole link, too. */
function tokenIn(text: string): string {
  return new URLSearchParams(text.split("/signin?")[1]).get("token") ?? text;
}
