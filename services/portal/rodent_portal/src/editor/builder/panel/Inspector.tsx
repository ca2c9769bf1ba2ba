import { Anchor, Text, Title } from "@mantine/core";
import { Link } from "react-router";
import type { Api, Document } from "@/api/types";
import { type Path, valueAt } from "@/document/paths";
import { wholeOf } from "@/document/sheets";
import { type Kind, nounOf, pathOfThing, type Thing } from "@/document/things";
import { boundsOf, minus } from "@/plan/shapes";
import { counted, inWords } from "@/ui/format";
import { useArenaId, useDraft, useEditor, useSheet } from "../../context";
import { NumberField, PointField } from "../../fields/fields";
import { changeable } from "../access";
import { tidy } from "../operations/measures";
import { anchorsOf, footprintsOf, idsByKind } from "../operations/members";
import { moved, shift } from "../operations/moving";
import { BridgeFields } from "./BridgeFields";
import { FloorFields } from "./FloorFields";
import { MeasureField, Pair } from "./fields";
import { RegionFields } from "./RegionFields";
import { EntryFields, TriggerFields } from "./TriggerFields";
import { DoorFields, WallFields } from "./WallFields";

export function Inspector() {
  const document = useDraft((draft) => draft.document);
  const [sheet, arena] = [useSheet(), useArenaId()];
  const selection = useDraft((draft) => draft.selection);
  const [thing] = selection;
  // An undo can take away what is selected.
  const several = selection.length > 1 && footprintsOf(sheet, selection).length > 0;
  const path =
    thing && !several && pathOfThing(sheet, thing)
      ? pathOfThing(document, thing, arena)
      : undefined;
  const title = several
    ? `${selection.length} selected`
    : inWords(nounOf((path && thing?.kind) ?? "floor"));
  return (
    <>
      <Title order={2} size="h3">
        {title}
      </Title>
      {several && <Several document={sheet} things={selection} />}
      {thing && path && (
        <One key={path.join()} kind={thing.kind} path={path} item={valueAt(document, path)} />
      )}
      {!several && !path && <FloorFields key={arena} />}
    </>
  );
}

function One({ kind, path, item }: { kind: Kind; path: Path; item: unknown }) {
  if (kind === "region") return <RegionFields region={item as Api["Region"]} path={path} />;
  if (kind === "wall") return <WallFields wall={item as Api["Wall"]} path={path} />;
  if (kind === "door") return <DoorFields door={item as Api["Door"]} path={path} />;
  if (kind === "bridge") return <BridgeFields bridge={item as Api["Bridge"]} path={path} />;
  if (kind === "entry") return <EntryFields entry={item as Api["EntryPoint"]} path={path} />;
  if (kind === "trigger") return <TriggerFields trigger={item as Api["Trigger"]} path={path} />;
  const isRat = kind === "rat";
  return (
    <>
      <PointField
        path={[...path, isRat ? "start" : "position"]}
        label={isRat ? "Start" : "Position"}
      />
      <Pair>
        {isRat && <NumberField path={[...path, "heading"]} label="Heading" unit="°" />}
        <NumberField path={[...path, "radius"]} label="Radius" unit="cm" />
      </Pair>
      <Text size="xs" c="dimmed">
        Its other settings are{" "}
        <Anchor component={Link} to="../setup" inherit underline="always">
          with the rest of the experiment
        </Anchor>
        .
      </Text>
    </>
  );
}

function Several({ document, things }: { document: Document; things: Thing[] }) {
  const editor = useEditor();
  const counts = Object.entries(idsByKind(things))
    .filter(([, ids]) => ids.size > 0)
    .map(([kind, ids]) => (kind === "rat" ? "the rat" : counted(ids.size, nounOf(kind))));
  const free = changeable(editor, things);
  const { low } = boundsOf(anchorsOf(document, free.length > 0 ? free : things));
  return (
    <>
      <Text size="sm">{inWords(new Intl.ListFormat("en-GB").format(counts))}.</Text>
      <Pair>
        {["Left x", "Top z"].map((label, axis) => (
          <MeasureField
            key={label}
            path={["arena", "selection", axis]}
            label={label}
            unit="cm"
            value={tidy(low[axis] as number)}
            range={{}}
            write={(next, value) => {
              const by = minus(low.with(axis, value) as typeof low, low);
              Object.assign(next, wholeOf(moved(document, free, shift(by))));
            }}
          />
        ))}
      </Pair>
    </>
  );
}
