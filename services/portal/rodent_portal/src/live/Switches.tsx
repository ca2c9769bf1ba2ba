import { Stack, Switch, Text, Title } from "@mantine/core";
import { type ReactNode, useId } from "react";
import { useStore } from "zustand";
import { useShallow } from "zustand/react/shallow";
import type { Need } from "@/api/access";
import type { Document, Source } from "@/api/types";
import { arenaId, arenaName, everyArena, viewOf } from "@/document/arenas";
import { listOf, nameOf } from "@/document/things";
import { Explained } from "@/ui/guarded";
import type { Change } from "./connection";
import { useLiveSession, useWhyNotSteer } from "./context";

export function Switches({ document }: { document: Document }) {
  const open = useDoors();
  const views = everyArena(document).map((arena) => viewOf(document, arenaId(arena)));
  const withDoors = views.filter(({ arena }) => arena.doors.some(({ id }) => id in open));
  const withSources = views.filter(({ stimuli }) => stimuli.some(({ enabled }) => enabled));
  const byArena = (some: Document[], switchesOf: (view: Document) => ReactNode) =>
    document.arenas
      ? some.map((view) => (
          <Stack key={arenaId(view.arena)} gap={6} role="group" aria-label={arenaName(view.arena)}>
            <Text size="xs" c="dimmed" truncate>
              {arenaName(view.arena)}
            </Text>
            {switchesOf(view)}
          </Stack>
        ))
      : switchesOf(document);
  return (
    <>
      {withDoors.length > 0 && (
        <Titled title="Doors">
          {byArena(withDoors, (view) => (
            <Doors document={view} />
          ))}
        </Titled>
      )}
      {withSources.length > 0 && (
        <Titled title="Sources">
          {byArena(withSources, ({ stimuli }) =>
            stimuli.map(
              (source) => source.enabled && <SourceSwitch key={source.id} source={source} />,
            ),
          )}
        </Titled>
      )}
    </>
  );
}

export function Titled({ title, children }: { title: string; children: ReactNode }) {
  const id = useId();
  return (
    <Stack gap={6} role="group" aria-labelledby={id}>
      <Title id={id} order={2} size="h3">
        {title}
      </Title>
      {children}
    </Stack>
  );
}

const useDoors = () =>
  useStore(
    useLiveSession().feed,
    useShallow(({ moment }) => moment.doors),
  );

export function Doors({ document }: { document: Document }) {
  const open = useDoors();
  return listOf(document, "door")
    .filter(({ id }) => open[id] !== undefined)
    .map((door) => (
      <Toggle
        key={door.id}
        label={`${nameOf(door)} open`}
        need="arena"
        isOn={open[door.id] === true}
        change={(isOpen) => ({ doors: { [door.id]: isOpen } })}
      />
    ));
}

function SourceSwitch({ source }: { source: Source }) {
  const { feed } = useLiveSession();
  return (
    <Toggle
      label={`${nameOf(source)} on`}
      need={source.type}
      isOn={useStore(feed, ({ moment }) => moment.sources[source.id]?.active === true)}
      change={(active) => ({ stimuli: { [source.id]: { active } } })}
    />
  );
}

interface ToggleProps {
  label: string;
  need: Need;
  isOn: boolean;
  change: (isOn: boolean) => Change;
}

function Toggle({ label, need, isOn, change }: ToggleProps) {
  const [session, whyNot] = [useLiveSession(), useWhyNotSteer(need)];
  return (
    <Explained whyNot={whyNot}>
      <Switch
        label={label}
        style={{ overflowWrap: "anywhere" }}
        checked={isOn}
        disabled={whyNot !== undefined}
        aria-description={whyNot}
        onChange={() => session.ask({ type: "change", change: change(!isOn) })}
      />
    </Explained>
  );
}
