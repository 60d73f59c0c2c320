const PATHS = {
  alert: "M8 2.2 14.4 13.4H1.6ZM8 6.6v3M8 11.5v.1",
  calendar: "M2.5 3.5h11v10h-11ZM2.5 6.8h11M5.5 2v2.5M10.5 2v2.5",
  check: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2ZM5.5 8.2l1.8 1.8 3.2-3.6",
  info: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2ZM8 7.5V11M8 5.2v.1",
  moon: "M13.5 9.5A5.8 5.8 0 1 1 6.5 2.5a4.7 4.7 0 0 0 7 7Z",
  play: "M4.5 3v10l8-5Z",
  plus: "M8 3v10M3 8h10",
  refresh: "M13.3 9.5A5.5 5.5 0 1 1 12.6 5M13 2v3.3H9.7",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9ZM10.4 10.4 14 14",
  sun: "M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5ZM8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
};

export function Icon({ name, size = 16 }: { name: keyof typeof PATHS; size?: number }) {
  return (
    <svg
      aria-hidden="true"
      viewBox="0 0 16 16"
      width={size}
      height={size}
      fill="none"
      stroke="currentColor"
      strokeWidth={1.4}
      strokeLinecap="round"
      strokeLinejoin="round"
      style={{ flex: "none", verticalAlign: "-0.2em" }}
    >
      <path d={PATHS[name]} />
    </svg>
  );
}
