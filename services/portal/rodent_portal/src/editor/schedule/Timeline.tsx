import { Group, Slider, Text, UnstyledButton } from "@mantine/core";
import { ChevronDown, ChevronUp, Plus } from "lucide-react";
import { type CSSProperties, Fragment, memo, useRef, useState } from "react";
import { arenaId, everyArena, pathOfArena } from "@/document/arenas";
import { pathOf, pointerTo } from "@/document/paths";
import { isSame, nameOf, type Thing } from "@/document/things";
import { formatSeconds } from "@/ui/clock";
import { IconButton } from "@/ui/guarded";
import { useDraft, useEditor } from "../context";
import { useRefusal } from "../fields/useField";
import { Marker, shareOfRun, stepAt } from "./Marker";
import {
  addSwitch,
  isOn,
  nextStep,
  roomOf,
  type Switched,
  spansOn,
  switchedOf,
  wordsFor,
} from "./switches";
import classes from "./Timeline.module.css";

interface TimelineProps {
  /** The step that the plan shows. */
  now: number;
  onSeek: (step: number) => void;
}

/** When each source is on, each door is open, and the treatment is given. */
export function Timeline({ now, onSeek }: TimelineProps) {
  const { steps, dt } = useDraft((draft) => draft.document.simulation);
  const document = useDraft((draft) => draft.document);
  const [open, setOpen] = useState(true);
  const tracksOf = (items: Switched[], list: string) =>
    // biome-ignore lint/suspicious/noArrayIndexKey: a draft may have the same id twice
    items.map((item, index) => <Track key={index} item={item} pointer={`${list}/${index}`} />);
  return (
    <section
      aria-label="Schedule"
      className={classes.timeline}
      style={{ "--now": shareOfRun(now, steps) } as CSSProperties}
    >
      <div className={`${classes.row} ${classes.ruler}`}>
        <Text size="xs" fw={600} px={8}>
          At {formatSeconds(now * dt)}
        </Text>
        <div>
          <Slider
            size="xs"
            mx={-4}
            mt={6}
            thumbSize={14}
            thumbLabel="Time shown"
            thumbValueText={formatSeconds(now * dt)}
            label={null}
            max={steps}
            step={10 ** Math.max(Math.floor(Math.log10(steps)) - 2, 0)}
            value={now}
            onChange={onSeek}
          />
          <Group justify="space-between" mt={4} c="dimmed" fz={10}>
            {[0, 0.5, 1].map((share) => (
              <span key={share}>{formatSeconds(share * steps * dt)}</span>
            ))}
          </Group>
        </div>
        <IconButton
          label={open ? "Hide the schedule" : "Show the schedule"}
          onClick={() => setOpen(!open)}
        >
          {open ? <ChevronDown /> : <ChevronUp />}
        </IconButton>
      </div>
      {open && (
        <>
          {tracksOf(document.stimuli, "/stimuli")}
          {everyArena(document).map((arena) => (
            <Fragment key={arenaId(arena)}>
              {tracksOf(
                arena.doors,
                pointerTo([...pathOfArena(document, arenaId(arena)), "doors"]),
              )}
            </Fragment>
          ))}
          <TreatmentTrack />
        </>
      )}
    </section>
  );
}

const Track = memo(function Track({ item, pointer }: { item: Switched; pointer: string }) {
  const { edit, select } = useEditor().draft.getState();
  const steps = useDraft((draft) => draft.document.simulation.steps);
  const isDoor = "open" in item;
  const thing: Thing = { kind: isDoor ? "door" : "source", id: item.id };
  const path = pathOf(pointer);
  const selected = useDraft((draft) => draft.selection.some((one) => isSame(one, thing)));
  const refusal = useRefusal(path);
  const adder = useRef<HTMLButtonElement>(null);
  const [name, words] = [nameOf(item), wordsFor(item)];

  function add(step: number) {
    if (refusal || item.events.some((event) => event.step === step)) return;
    edit(
      "Add a switch",
      (document) => void addSwitch(switchedOf(document, thing) as Switched, step),
    );
    select([thing]);
  }

  function remove(at: number) {
    edit("Delete a switch", (document) => void switchedOf(document, thing)?.events.splice(at, 1));
    adder.current?.focus();
  }

  return (
    <div className={classes.row}>
      <UnstyledButton
        className={classes.name}
        aria-pressed={selected}
        onClick={() => select([thing])}
      >
        {name}
      </UnstyledButton>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the button beside it does the same */}
      <div
        className={classes.track}
        data-off={item.enabled ? undefined : ""}
        style={{ "--colour": `var(--${isDoor ? "door" : item.type})` } as CSSProperties}
        title={refusal ?? `Coloured while ${words.on.toLowerCase()}. Double-click to add a switch.`}
        onDoubleClick={(event) => add(stepAt(event, event.currentTarget, steps))}
      >
        {spansOn(item, steps).map(([from, to]) => (
          <div
            key={from}
            className={classes.span}
            style={{ left: shareOfRun(from, steps), width: shareOfRun(to - from, steps) }}
          />
        ))}
        {item.events.map((event, at) => (
          <Marker
            // biome-ignore lint/suspicious/noArrayIndexKey: an event has only its place in the list
            key={at}
            label={`${name} ${(isOn(event) ? words.on : words.off).toLowerCase()}`}
            path={[...path, "events", at, "step"]}
            step={event.step}
            room={roomOf(item, at, steps)}
            onDelete={() => remove(at)}
          />
        ))}
      </div>
      <IconButton
        ref={adder}
        size={24}
        label={`Add a switch to ${name}`}
        whyNot={refusal}
        onClick={() => add(nextStep(item, steps))}
      >
        <Plus />
      </IconButton>
    </div>
  );
});

function TreatmentTrack() {
  const { draft } = useEditor();
  const treatment = useDraft((now) => now.document.treatment);
  const steps = useDraft((now) => now.document.simulation.steps);
  if (treatment.condition === "no_treatment") return null;
  return (
    <div className={classes.row}>
      <UnstyledButton
        className={classes.name}
        onClick={() => draft.setState({ sought: "/treatment" })}
      >
        {treatment.id}
      </UnstyledButton>
      <div
        className={classes.track}
        style={{ "--colour": "var(--mantine-color-text)" } as CSSProperties}
      >
        <Marker
          label="Treatment given"
          path={["treatment", "administration_step"]}
          step={treatment.administration_step}
          room={[0, steps - 1]}
        />
      </div>
    </div>
  );
}
