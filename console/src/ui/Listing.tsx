/** Text that keeps its layout, such as JSON. It scrolls, so the keyboard must reach it. */
export function Listing({ label, children }: { label: string; children: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
    <section className="listing" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
