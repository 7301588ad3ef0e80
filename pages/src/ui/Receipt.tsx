import type { Receipt as ReceiptData } from "../generated/engine.ts";
import { Icon } from "./Icon.tsx";

/** An action's result: what happened, what changed and why, and after a failure how to recover. */
export function Receipt({ receipt }: { receipt: ReceiptData }) {
  const { happened, changed, why, recovery } = receipt;
  return (
    <div class={`receipt ${recovery ? "failed" : ""}`}>
      <Icon name={recovery ? "warning" : "check"} />
      <div class="stack tight">
        <p>{happened}</p>
        {changed.length > 0 && (
          <ul class="changes">
            {changed.map(({ label, before, after }, index) => (
              <li key={index}>
                {label}:{" "}
                {before && (
                  <>
                    <del>{before}</del> →{" "}
                  </>
                )}
                <ins>{after}</ins>
              </li>
            ))}
          </ul>
        )}
        {why && <p class="muted">{why}</p>}
        {recovery && <p class="muted">{recovery}</p>}
      </div>
    </div>
  );
}
