import "./model-output.css";
import { useRoom } from "../client/room.ts";
import { Icon } from "../ui/Icon.tsx";
import { Untrusted } from "../ui/Untrusted.tsx";

export function ModelOutput({ thinking, text }: { thinking: string; text: string }) {
  if (!thinking && !text) return null;
  return (
    <div class="model-output">
      <Untrusted>
        {thinking && <span class="model-output-thinking">{thinking}</span>}
        {text && <span class="model-output-text">{text}</span>}
      </Untrusted>
    </div>
  );
}

/** The only component that re-renders for each streamed token. */
export function StreamingModelOutput() {
  const { turnPreview } = useRoom();
  if (!turnPreview.value) return null;
  const { thinking, text, retryReason } = turnPreview.value;
  return (
    <div class="streaming stack tight">
      {retryReason && (
        <p class="muted small retry-notice">
          <Icon name="retry" /> An attempt failed, so the request is being retried. <bdi>{retryReason}</bdi>
        </p>
      )}
      <ModelOutput thinking={thinking} text={text} />
    </div>
  );
}
