import { TextInput } from "@mantine/core";
import { useState } from "react";
import { Explained } from "@/ui/guarded";
import { type FieldProps, useField } from "./useField";

interface IdProps extends Pick<FieldProps<string>, "path" | "whyNot"> {
  noun: string;
  /** All whose ids it must avoid, and itself. */
  namesakes: readonly { id: string }[];
  rename: (id: string) => void;
}

/** A new id takes effect on Enter or on leaving, with all that names it. */
export function IdField({ noun, namesakes, rename, ...props }: IdProps) {
  const { value: id, schema, refusal, input } = useField<string>({ ...props, label: "Id" });
  const [typed, setTyped] = useState<string>();

  function faultOf(text: string) {
    if (!new RegExp(schema.pattern ?? "").test(text)) return "Use letters, digits, _ and - only.";
    const isTaken = text !== id && namesakes.some((item) => item.id === text);
    return isTaken ? `Another ${noun} has this id.` : undefined;
  }

  function finish() {
    if (typed === undefined || faultOf(typed)) return;
    rename(typed);
    setTyped(undefined);
  }

  return (
    <Explained whyNot={refusal}>
      <TextInput
        {...input}
        value={typed ?? id}
        error={typed !== undefined && faultOf(typed)}
        maxLength={schema.maxLength}
        spellCheck={false}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={finish}
        onKeyDown={({ key }) => {
          if (key === "Enter") finish();
          if (key === "Escape") setTyped(undefined);
        }}
      />
    </Explained>
  );
}
