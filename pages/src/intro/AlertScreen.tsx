import type { Incident } from "../generated/engine.ts";
import { focusOnMount } from "../ui/Form.tsx";
import { Icon } from "../ui/Icon.tsx";

export function AlertScreen(props: {
  incident: Incident;
  time: string;
  ringing: boolean;
  onAcknowledge(): void;
}) {
  const { incident, time, ringing, onAcknowledge } = props;
  return (
    <section class={`intro-screen intro-alarm ${ringing ? "ringing" : ""}`} aria-label="Alert">
      <p class="row">
        <Icon name={ringing ? "warning" : "check"} />
        {ringing ? "Alert" : "Acknowledged"} · {incident.severity}
        <time class="push-right">{time} UTC</time>
      </p>
      <h2 id="intro-alarm">{incident.alarm}</h2>
      {ringing ? (
        <button
          ref={focusOnMount}
          type="button"
          class="button decide large"
          aria-describedby="intro-alarm"
          onClick={onAcknowledge}
        >
          Acknowledge the alert
        </button>
      ) : (
        <span class="muted">You own this incident.</span>
      )}
    </section>
  );
}
