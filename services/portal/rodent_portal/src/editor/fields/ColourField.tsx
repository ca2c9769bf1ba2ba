import { CloseButton, ColorInput } from "@mantine/core";
import { Explained } from "@/ui/guarded";
import { type FieldProps, useField } from "./useField";
import { type Reading, useTyped } from "./useTyped";

function readColour(text: string): Reading<string | null> {
  if (text.trim() === "") return { value: null };
  const digits = /^#?([0-9a-f]{6})$/i.exec(text.trim())?.[1];
  return digits ? { value: `#${digits}` } : { fault: "Write it as #4c78a8." };
}

/** Empty, it leaves the choice of colour to the plan. */
export function ColourField(props: FieldProps<string | null>) {
  const field = useField(props);
  const { value, refusal, input } = field;
  const typed = useTyped(field, readColour);
  return (
    <Explained whyNot={refusal}>
      <ColorInput
        {...input}
        placeholder="Automatic"
        value={typed.text ?? value ?? ""}
        error={typed.fault}
        fixOnBlur={false}
        withEyeDropper={false}
        onChange={typed.take}
        onBlur={() => {
          typed.leave();
          input.onBlur();
        }}
        rightSection={
          value &&
          !refusal && (
            <CloseButton
              size="sm"
              aria-label={`Clear ${props.label.toLowerCase()}`}
              onClick={() => field.set(null)}
            />
          )
        }
      />
    </Explained>
  );
}
