import type { ComponentChildren } from "preact";
import { useRoom } from "../client/room.ts";
import { sortedEntries } from "../client/room-state.ts";
import { ExplainVoteLengths, type Stance } from "../generated/engine.ts";
import { ActorLabel } from "../ui/ActorLabel.tsx";
import { useAsyncTask } from "../ui/async-hooks.ts";
import { Button } from "../ui/Button.tsx";
import { useDisclosure } from "../ui/disclosure.ts";
import { Field, Form, focusOnMount } from "../ui/Form.tsx";
import { Icon, type IconName } from "../ui/Icon.tsx";
import { Badge } from "../ui/Panel.tsx";
import { ErrorMessage } from "../ui/States.tsx";

const STANCES: [Stance, string, IconName][] = [
  ["yes", "Yes", "check"],
  ["no", "No", "close"],
  ["abstain", "Abstain", "minus"],
];
const MAX_NAMES = 6;

/** The tally, each voter's rationale, and who has not voted. */
export function VoteSummary({ target, closed }: { target: string; closed?: boolean }) {
  const { tallies, ballots, seats, room } = useRoom().view.value;
  const tally = tallies[target];
  if (!tally) return null;
  const voters = sortedEntries(seats).map(([id, seat]) => ({
    id,
    seat,
    ballot: ballots[`${target}/${id}`],
  }));
  const nonVoters = voters.filter(({ seat, ballot }) => seat.active && seat.hasVote && !ballot);
  const isClosed = closed || room.phase === "ended";
  const missingNames = isClosed ? [] : nonVoters.map(({ seat }) => seat.name);
  const overflowCount = missingNames.length - MAX_NAMES;
  return (
    <div class="votes row">
      <p class="row">
        <span class="vote-bar" aria-hidden="true">
          {STANCES.map(([stance]) => (
            <span key={stance} class={stance} style={{ flex: tally[stance] }} />
          ))}
          <span style={{ flex: nonVoters.length }} />
        </span>
        <span class="tabular-nums">
          {tally.yes} yes, {tally.no} no{tally.abstain > 0 && `, ${tally.abstain} abstained`}
        </span>
        <Badge tone={tally.result === "passed" ? "good" : "neutral"}>
          {
            { passed: "Passed", lost: "Lost", open: isClosed ? "Undecided" : `Needs ${tally.needed} yes` }[
              tally.result
            ]
          }
        </Badge>
      </p>
      <ul class="ballots">
        {STANCES.flatMap(([stance, label, icon]) =>
          voters.map(
            ({ id, ballot }) =>
              ballot?.choice === stance && (
                <li key={id} class={`${stance} ${ballot.rationale ? "with-rationale" : ""}`}>
                  <Icon name={icon} />
                  <span>
                    <span class="visually-hidden">{label}: </span>
                    <ActorLabel actor={{ seat: id, origin: ballot.origin }} />{" "}
                    <bdi class="muted">{ballot.rationale}</bdi>
                  </span>
                </li>
              ),
          ),
        )}
      </ul>
      {missingNames.length > 0 && (
        <span class="muted">
          Not voted: <bdi>{missingNames.slice(0, MAX_NAMES).join(", ")}</bdi>
          {overflowCount > 0 && ` and ${overflowCount} more`}
        </span>
      )}
    </div>
  );
}

/** The vote summary and this seat's voting buttons. `children` are extra buttons for the same row. */
export function Poll({
  target,
  closed,
  children,
}: {
  target: string;
  closed?: boolean;
  children?: ComponentChildren;
}) {
  const { view, me, call } = useRoom();
  const [task, form] = [useAsyncTask(), useDisclosure<"reason">()];
  const myBallot = view.value.ballots[`${target}/${me.value.id}`];
  return (
    <>
      <VoteSummary target={target} closed={closed} />
      {me.value.canRespond && !closed && (
        <div class="row">
          <fieldset class="button-group" aria-label={`Your vote on ${target}`}>
            {STANCES.map(([choice, label]) => (
              <Button
                key={choice}
                size="small"
                aria-pressed={myBallot?.choice === choice}
                onClick={() => task.run(() => call("vote", { targetId: target, choice }))}
              >
                {label}
              </Button>
            ))}
          </fieldset>
          {myBallot && (
            <Button tone="quiet" size="small" {...form.getButtonProps("reason")}>
              Say why
            </Button>
          )}
          {children}
        </div>
      )}
      {form.openName && !closed && (
        <Form
          inline
          submitLabel="Save"
          draftName={`rationale ${target}`}
          onClose={form.close}
          onSubmit={({ getText }) =>
            call("explain_vote", { targetId: target, rationale: getText("rationale") })
          }
        >
          <Field label="Reason for your vote">
            <input
              name="rationale"
              required
              maxLength={ExplainVoteLengths.rationale}
              defaultValue={myBallot?.rationale ?? ""}
              ref={focusOnMount}
            />
          </Field>
        </Form>
      )}
      <ErrorMessage error={task.error} />
    </>
  );
}
