import { Checkbox, Paper, Stack, Text } from "@mantine/core";
import { useEffect, useRef, useState } from "react";
import { whyNot } from "@/api/access";
import { api, http, replyOf } from "@/api/client";
import type { Api, Document } from "@/api/types";
import { inspect } from "@/document/text";
import { FormDialog } from "@/ui/dialogs";
import { counted, inWords } from "@/ui/format";
import { Explained } from "@/ui/guarded";
import { notifyDone } from "@/ui/notify";
import { Loaded } from "@/ui/states";
import { useDraft, useEditor } from "../../context";
import { Note } from "../sections/parts";
import { Attribution } from "./Attribution";
import { changesOf } from "./changes";

/** The document with the patches applied, and every default filled in. */
async function patched(document: Document, suggestions: Api["Suggestion"][]): Promise<Document> {
  const edits = suggestions.map(({ patch }) => ({ source: "weather", patch }));
  const preview = await replyOf(http.POST("/api/v1/edits/dry-run", { body: { document, edits } }));
  const inspected = await inspect(JSON.stringify(preview.document));
  if (!inspected.document)
    throw new Error("Mend the experiment's errors first. Nothing was changed.");
  return inspected.document;
}

interface SuggestionsProps {
  place: Api["Place"];
  time: string;
  onClose: () => void;
}

export function SuggestionsDialog({ place, time, onClose }: SuggestionsProps) {
  const { draft, project } = useEditor();
  const [document, setDocument] = useState(useDraft((now) => now.document));
  const query = api.useQuery(
    "post",
    "/api/v1/weather/suggestions",
    { body: { document, place, time } },
    { staleTime: Infinity, gcTime: 0 },
  );
  const [declined, setDeclined] = useState<string[]>([]);
  const chosen = (query.data?.suggestions ?? []).filter(
    ({ id, scope }) => !declined.includes(id) && !whyNot(project, scope),
  );
  const isOpen = useRef(false);
  useEffect(() => {
    isOpen.current = true;
    return () => {
      isOpen.current = false;
    };
  }, []);

  async function accept() {
    if (chosen.length === 0) throw new Error("No suggestion is chosen.");
    const result = await patched(document, chosen);
    if (!isOpen.current) return;
    const now = draft.getState();
    if (now.document !== document) {
      setDocument(now.document);
      throw new Error(
        "The experiment has changed, so these are new suggestions. Review them again.",
      );
    }
    now.edit("Accept weather suggestions", () => result);
    notifyDone(`Accepted ${counted(chosen.length, "suggestion")}.`);
  }

  return (
    <FormDialog
      title="Weather suggestions"
      action="Accept the chosen"
      size="lg"
      onSubmit={accept}
      onClose={onClose}
    >
      <Loaded query={query}>
        {(found) => (
          <Stack gap="xs">
            <Text size="sm">
              {found.place.name}, {found.time.replace(/T(\d\d:\d\d).*/, " at $1 local time")}. The
              rules are engineered to give plausible values, and are not calibrated.
            </Text>
            {found.suggestions.map((suggestion) => (
              <Suggested
                key={suggestion.id}
                suggestion={suggestion}
                changes={changesOf(document, suggestion)}
                checked={chosen.includes(suggestion)}
                onChange={(wanted) =>
                  setDeclined(
                    wanted
                      ? declined.filter((id) => id !== suggestion.id)
                      : [...declined, suggestion.id],
                  )
                }
              />
            ))}
            {Object.entries(found.skipped).map(([id, why]) => (
              <Note key={id}>
                No {id} suggestion. {why}
              </Note>
            ))}
            <Note>
              From {found.source}. <Attribution credit={found.attribution} />
            </Note>
          </Stack>
        )}
      </Loaded>
    </FormDialog>
  );
}

interface SuggestedProps {
  suggestion: Api["Suggestion"];
  changes: string[];
  checked: boolean;
  onChange: (checked: boolean) => void;
}

function Suggested({ suggestion, changes, checked, onChange }: SuggestedProps) {
  const { title, rule, values, scope } = suggestion;
  const refusal = whyNot(useEditor().project, scope);
  const weather = Object.entries(values).map(
    ([name, value]) => `${inWords(name.replace(/_\d+m$/, ""))} ${value}.`,
  );
  return (
    <Paper p="xs">
      <Explained whyNot={refusal}>
        <Checkbox
          label={title}
          fw={600}
          checked={checked}
          disabled={refusal !== undefined}
          aria-description={refusal}
          onChange={(event) => onChange(event.target.checked)}
        />
      </Explained>
      <Stack gap={2} mt={4} ml={32}>
        <Note>{weather.join(" ")}</Note>
        <Note>{rule}</Note>
        {(changes.length > 0 ? changes : ["It is already so."]).map((change) => (
          <Text key={change} size="xs">
            {change}
          </Text>
        ))}
      </Stack>
    </Paper>
  );
}
