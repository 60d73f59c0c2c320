import type { Unit } from "../api/units";
import { Time } from "../ui/Time";

/** When the copy was last proven true, and whether that has been overtaken. */
export function Proven({ unit: { proof, canVerify } }: { unit: Unit }) {
  if (!canVerify) return "Cannot be";
  if (!proof) return "Unknown";
  return (
    <>
      {proof.provenAt ? <Time value={proof.provenAt} /> : "Never"}
      {proof.differedAt && (
        <div className="quiet toned" data-tone="warn">
          Differed <Time value={proof.differedAt} />
        </div>
      )}
    </>
  );
}
