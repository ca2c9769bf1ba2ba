import { Group, Pagination, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { CirclePlus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Document, Point } from "@/api/types";
import { type Path, pathOf, pointerTo, valueAt } from "@/document/paths";
import type { Schema } from "@/document/schema";
import { namesakesOf } from "@/document/sheets";
import { type ListedKind, nounOf } from "@/document/things";
import { pointAlong, sidesOf } from "@/plan/shapes";
import { Explained, IconButton } from "@/ui/guarded";
import { useDraft, useEditor, useSheet } from "../../context";
import { shownSheet } from "../../draft";
import { PointField, TextField } from "../../fields/fields";
import { IdField } from "../../fields/IdField";
import { readNumber } from "../../fields/numbers";
import { type FieldProps, useField, useRefusal } from "../../fields/useField";
import { useTyped } from "../../fields/useTyped";
import { commit, whyNotRename } from "../access";
import { tidied } from "../operations/measures";
import { renamed } from "../operations/references";
import { useRewrite } from "./rewrite";

const CORNERS_A_PAGE = 8;

export function Pair({ children }: { children: ReactNode }) {
  return (
    <SimpleGrid cols={2} spacing="xs">
      {children}
    </SimpleGrid>
  );
}

export function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Stack gap="xs" mt="xs" role="group" aria-label={title}>
      <Text size="xs" fw={600} c="dimmed">
        {title}
      </Text>
      {children}
    </Stack>
  );
}

interface MeasureProps extends Required<Pick<FieldProps<number>, "path" | "label" | "write">> {
  value: number;
  unit: string;
  range: Schema;
}

/** A number that the document does not hold but implies, such as a wall's length. */
export function MeasureField({ value, unit, range, ...props }: MeasureProps) {
  const field = useField(props);
  const typed = useTyped<number | null>(
    { ...field, value, set: (next, options) => field.set(next as number, options) },
    (text) => readNumber(text, range),
  );
  return (
    <Explained whyNot={field.refusal}>
      <TextInput
        {...field.input}
        inputMode="decimal"
        value={typed.text ?? String(value)}
        error={typed.fault}
        rightSection={
          <Text size="xs" c="dimmed">
            {unit}
          </Text>
        }
        rightSectionPointerEvents="none"
        onChange={(event) => typed.take(event.target.value)}
        onBlur={() => {
          typed.leave();
          field.input.onBlur();
        }}
      />
    </Explained>
  );
}

export function Names({ kind, path }: { kind: ListedKind; path: Path }) {
  const editor = useEditor();
  const sheet = useSheet();
  const id = useDraft((draft) => valueAt(draft.document, [...path, "id"])) as string;

  function rename(to: string) {
    const document = renamed(shownSheet(editor.draft.getState()), kind, id, to);
    commit(editor, "Rename", { document, selection: [{ kind, id: to }] });
  }

  return (
    <Pair>
      <TextField path={[...path, "label"]} label="Label" placeholder="None" />
      <IdField
        path={[...path, "id"]}
        noun={nounOf(kind)}
        namesakes={namesakesOf(sheet, kind)}
        whyNot={whyNotRename(editor, kind, id)}
        rename={rename}
      />
    </Pair>
  );
}

interface CornersProps {
  path: Path;
  change: (document: Document, corners: Point[]) => Document;
}

export function Corners({ path, change }: CornersProps) {
  const editor = useEditor();
  const rewrite = useRewrite();
  const refusal = useRefusal(path);
  const corners = useDraft((draft) => valueAt(draft.document, path)) as Point[] | null;
  const sought = useDraft(({ sought }) =>
    sought?.startsWith(`${pointerTo(path)}/`) ? Number(pathOf(sought)[path.length]) : undefined,
  );
  const [chosen, setPage] = useState(0);
  const soughtPage = Math.floor((sought ?? Number.NaN) / CORNERS_A_PAGE);
  if (soughtPage >= 0 && soughtPage !== chosen) setPage(soughtPage);
  if (!corners) return null;

  const pages = Math.ceil(corners.length / CORNERS_A_PAGE);
  const page = Math.min(chosen, pages - 1);
  const put = (label: string, next: Point[]) =>
    commit(editor, label, { document: change(shownSheet(editor.draft.getState()), next) });
  const rows = [...sidesOf(corners).entries()].splice(page * CORNERS_A_PAGE, CORNERS_A_PAGE);
  return (
    <>
      {rows.map(([index, side]) => (
        <Group key={index} gap={2} wrap="nowrap" align="end">
          <PointField
            path={[...path, index]}
            label={`Corner ${index + 1}`}
            write={rewrite<Point>((document, at) => change(document, corners.with(index, at)))}
          />
          <IconButton
            label={`Add a corner after corner ${index + 1}`}
            whyNot={refusal}
            onClick={() =>
              put("Add a corner", corners.toSpliced(index + 1, 0, tidied(pointAlong(side, 0.5))))
            }
          >
            <CirclePlus />
          </IconButton>
          <IconButton
            label={`Remove corner ${index + 1}`}
            whyNot={refusal ?? (corners.length <= 3 && "A polygon has at least three.")}
            onClick={() => put("Remove a corner", corners.toSpliced(index, 1))}
          >
            <Trash2 />
          </IconButton>
        </Group>
      ))}
      {pages > 1 && (
        <Pagination
          size="xs"
          withControls={false}
          total={pages}
          value={page + 1}
          onChange={(next) => setPage(next - 1)}
        />
      )}
    </>
  );
}
