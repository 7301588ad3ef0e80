// The full debrief. It is read-only if `room` is null, as for a record opened from a file.
import { useState } from "preact/hooks";
import type { Room } from "../client/room.ts";
import type { Award } from "../generated/engine.ts";
import { focusSection } from "../ui/focus.ts";
import { lazyComponent } from "../ui/lazy.tsx";
import { Compare } from "./Compare.tsx";
import { DebriefNotes } from "./DebriefNotes.tsx";
import { type FinishedRun, findSeqBefore } from "./finished-run.ts";
import { Lesson } from "./Lesson.tsx";
import { Participation } from "./Participation.tsx";
import { Rewind } from "./Rewind.tsx";
import { Score } from "./Score.tsx";
import { Section } from "./Section.tsx";
import { SectionNav } from "./SectionNav.tsx";
import { KeyMoments, OutcomeSummary, ResponseTimes } from "./Summary.tsx";
import { Timeline } from "./Timeline.tsx";
import { Toolbar } from "./Toolbar.tsx";
import "./debrief.css";
import "./timeline.css";
import "./print.css";

const Replay = lazyComponent(async () => (await import("../replay/Replay.tsx")).Replay);

export function Report({ run, room }: { run: FinishedRun; room: Room | null }) {
  const { debrief, patches } = run;
  const [highlighted, setHighlighted] = useState<{ award: Award } | null>(null);
  const [seq, setSeq] = useState(0);
  const hasAttack = patches[0]?.incident?.kind === "security" && debrief.killChain.steps.length > 0;
  const highlightAward = (award: Award) => setHighlighted({ award });
  const rewindTo = (targetSeq: number) => {
    setSeq(targetSeq);
    focusSection("rewind");
  };
  return (
    <article class="debrief" aria-label="Debrief">
      <div class="stack">
        <OutcomeSummary debrief={debrief} />
        <Toolbar run={run} room={room} />
        <ResponseTimes debrief={debrief} />
        <KeyMoments
          debrief={debrief}
          onShow={highlightAward}
          onRewind={(award) => rewindTo(findSeqBefore(patches, award.seq))}
        />
      </div>
      <SectionNav hasAttack={hasAttack} />
      <Section id="lesson" title="The lesson">
        <Lesson debrief={debrief} />
      </Section>
      <Section
        id="score"
        title="The score"
        description="Each item links to the event that earned or lost the points. The total is never below 0."
      >
        <Score debrief={debrief} onShow={highlightAward} />
      </Section>
      {hasAttack && (
        <Section
          id="attack"
          title="The attack, replayed"
          description="The attacker's steps and the responders' actions, in order."
        >
          <div class="panel debrief-replay">
            <Replay chain={debrief.killChain} startAtEnd />
          </div>
        </Section>
      )}
      <Timeline run={run} highlighted={highlighted} onRewind={rewindTo} />
      <Section id="rewind" title="Rewind" description="The room as it was at any event.">
        <Rewind run={run} room={room} seq={seq} onSeek={setSeq} />
      </Section>
      <Section id="people" title="People and approvals">
        <Participation debrief={debrief} />
      </Section>
      <Section id="notes" title="Notes and follow-ups" description="They go into the report and the record.">
        <DebriefNotes debrief={debrief} room={room} />
      </Section>
      <Section id="compare" title="Compare with another run">
        <Compare debrief={debrief} />
      </Section>
    </article>
  );
}
