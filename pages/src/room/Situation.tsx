// The scenario's known facts and open questions.
import { useRoom } from "../client/room.ts";
import { Icon } from "../ui/Icon.tsx";

export function KnownFacts() {
  const facts = useRoom().view.value.situation?.facts ?? [];
  if (!facts.length) return <p class="muted">Nothing is established yet.</p>;
  return (
    <dl class="facts">
      {facts.map(({ label, value }) => (
        <div key={label}>
          <dt class="muted">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function OpenQuestions() {
  const questions = useRoom().view.value.situation?.questions ?? [];
  if (!questions.length) return null;
  return (
    <ul class="checklist" aria-label="Questions">
      {questions.map(({ text, open }) => (
        <li key={text} class={open ? undefined : "done"}>
          <span class="check-mark">{!open && <Icon name="check" />}</span>
          {text}
          <span class="visually-hidden">{open ? "Open" : "Looked into"}</span>
        </li>
      ))}
    </ul>
  );
}
