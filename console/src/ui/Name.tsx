import { Fragment } from "react";

/** A name that breaks after `_`, `/` or `:` rather than inside a word. */
export function Name({ children }: { children: string }) {
  return [...children.matchAll(/[^_/:]*[_/:]*/g)].map(({ 0: part, index }) => (
    <Fragment key={index}>
      {part}
      <wbr />
    </Fragment>
  ));
}
