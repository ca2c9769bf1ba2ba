import { Stack, Switch, Title } from "@mantine/core";
import { type ReactNode, useId } from "react";
import { useStore } from "zustand";
import { useShallow } from "zustand/react/shallow";
import type { Need } from "@/api/access";
import type { Document, Source } from "@/api/types";
import { nameOf } from "@/document/things";
import { Explained } from "@/ui/guarded";
import type { Change } from "./connection";
import { useLiveSession, useWhyNotSteer } from "./context";

export function Switches({ document }: { document: Document }) {
  const hasDoors = Object.keys(useDoors()).length > 0;
  const sources = document.stimuli.filter((source) => source.enabled);
  return (
    <>
      {hasDoors && (
        <Titled title="Doors">
          <Doors document={document} />
        </Titled>
      )}
      {sources.length > 0 && (
        <Titled title="Sources">
          {sources.map((source) => (
            <SourceSwitch key={source.id} source={source} />
          ))}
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
  return document.arena.doors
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
