import "./lobby.css";
import { useRef } from "preact/hooks";
import { requestJson } from "../client/http.ts";
import { createRoom, enterRoom, loadUserName, storeUserName } from "../client/room-storage.ts";
import {
  APPROVAL_SECONDS,
  type CreatedRoom,
  RETENTION_DAYS,
  RenameLengths,
  type ScenarioSummary,
} from "../generated/engine.ts";
import { AsyncButton } from "../ui/AsyncButton.tsx";
import { useAsyncValue } from "../ui/async-hooks.ts";
import { Icon, type IconName } from "../ui/Icon.tsx";
import { Page } from "../ui/Page.tsx";
import { ErrorMessage, Loading } from "../ui/States.tsx";
import { RecentRooms } from "./RecentRooms.tsx";
import { ScenarioCard } from "./ScenarioCard.tsx";
import { ScenarioUpload } from "./ScenarioUpload.tsx";

const STEPS: [tone: string, IconName, title: string, text: string][] = [
  ["agent", "agent", "Agents investigate", "They read the evidence and post hypotheses that cite it."],
  ["human", "chat", "The team debates and votes", "Each seat has one vote. A majority still needs approval."],
  [
    "decide",
    "sign",
    "A person approves",
    `An approval covers one action, works once, and expires after ${APPROVAL_SECONDS} seconds.`,
  ],
  [
    "system",
    "system",
    "A simulator shows the result",
    "Every point in the score links to an event in the log.",
  ],
];

const OTHER_PAGES: [href: string, IconName, title: string, text: string][] = [
  [
    "/triage",
    "shield",
    "Triage an alert",
    "An agent analyses a Vision One alert, with no credentials of its own.",
  ],
  ["/verify", "check", "Verify a record", "Replay a signed run and check its score."],
  ["/viewer", "play", "Replay a kill chain", "Watch an attack cross a network, step by step."],
];

async function fetchDrills(): Promise<ScenarioSummary[]> {
  const { scenarios } = await requestJson<{ scenarios: ScenarioSummary[] }>("/api/scenarios");
  return scenarios.filter(({ modes }) => modes.includes("team"));
}

export function Lobby() {
  const { value: library, error } = useAsyncValue(fetchDrills, []);
  // Kept so that a retry after `start_house` has failed does not create a second room.
  const createdRoom = useRef<CreatedRoom>(null);
  const startDrill = async (withScriptedTeammate: boolean) => {
    const [first] = library ?? (await fetchDrills());
    createdRoom.current ??= await createRoom({ scenario: first?.id, mode: "team", seed: 0 });
    const room = createdRoom.current;
    if (withScriptedTeammate) {
      await requestJson(`/api/rooms/${room.roomId}/tools/start_house`, {
        token: room.seat.personToken,
        body: { idempotencyKey: "start-scripted-teammate" },
      });
    }
    createdRoom.current = null;
    enterRoom(room);
  };
  return (
    <Page>
      <div class="lobby">
        <section class="hero" aria-label="Start">
          <div class="stack">
            <h1>
              Agents propose. <br />A person approves.
            </h1>
            <p class="hero-text muted">
              Countersign is an incident room where people and AI agents work on an incident together, and a
              person approves every consequential action.
            </p>
            <div class="row">
              <AsyncButton tone="primary" size="large" icon="play" action={() => startDrill(true)}>
                Run the 90-second drill
              </AsyncButton>
              <AsyncButton size="large" action={() => startDrill(false)}>
                Start an unscripted drill
              </AsyncButton>
            </div>
            <NameInput />
          </div>
          <ol class="panel steps" aria-label="How it works">
            {STEPS.map(([tone, icon, title, text]) => (
              <li key={title}>
                <span class={`avatar ${tone}`}>
                  <Icon name={icon} />
                </span>
                <p>
                  <strong>{title}</strong> <span class="muted">{text}</span>
                </p>
              </li>
            ))}
          </ol>
        </section>
        <RecentRooms />
        <section class="stack" aria-labelledby="library">
          <div>
            <h2 id="library">Scenario library</h2>
            <p class="muted">
              Play as a team, alone with your agent as coach, or as a tabletop exercise with a facilitator.
              Each drill uses a random variant, with the same symptoms but a different root cause.
            </p>
          </div>
          <ErrorMessage error={error} />
          {!library && !error && <Loading label="Loading the scenarios" />}
          <div class="cards">
            {library?.map((scenario) => (
              <ScenarioCard key={scenario.id} scenario={scenario} roomOptions={{ scenario: scenario.id }} />
            ))}
          </div>
        </section>
        <ScenarioUpload />
        <nav class="other-pages" aria-label="More">
          {OTHER_PAGES.map(([href, icon, title, text]) => (
            <a key={href} class="panel" href={href}>
              <strong class="row">
                <Icon name={icon} /> {title}
              </strong>
              <span class="muted">{text}</span>
            </a>
          ))}
        </nav>
        <p class="muted small">
          Every drill is a simulation. A room is deleted {RETENTION_DAYS} days after its last use, unless its
          owner keeps it.
        </p>
      </div>
    </Page>
  );
}

function NameInput() {
  return (
    <label class="hero-name muted">
      No account needed. Join as
      <input
        defaultValue={loadUserName()}
        placeholder="Commander"
        maxLength={RenameLengths.name}
        autocomplete="nickname"
        onInput={(event) => storeUserName(event.currentTarget.value.trim())}
      />
    </label>
  );
}
