import { useState } from "react";

export type Reading<Value> = { value: Value } | { fault: string };

interface Typed<Value> {
  text: string;
  fault?: string;
  /** The value that the text stands over. After a fault, the next drawing tells. */
  over?: Value;
  pointer: string;
}

interface TypedField<Value> {
  value: Value;
  pointer: string;
  set: (value: Value, options: { typing: boolean }) => void;
  takeBack: () => void;
}

/**
 * The text of a field whose value has to be read from it. It stays as it was typed, until the
 * focus leaves or something else changes the value. Text with a fault never reaches the draft,
 * and takes back the keystrokes that led to it: emptying 3000 must not leave 3.
 */
export function useTyped<Value>(
  { value, pointer, set, takeBack }: TypedField<Value>,
  read: (text: string) => Reading<Value>,
) {
  const [typed, setTyped] = useState<Typed<Value>>();
  if (typed && !("over" in typed)) setTyped({ ...typed, over: value });
  else if (typed && (typed.over !== value || typed.pointer !== pointer)) setTyped(undefined);
  return {
    text: typed?.text,
    fault: typed?.fault,
    take(text: string) {
      const reading = read(text);
      if ("fault" in reading) {
        takeBack();
        return setTyped({ text, pointer, ...reading });
      }
      set(reading.value, { typing: true });
      setTyped({ text, pointer, over: reading.value });
    },
    leave: () => setTyped((now) => (now?.fault ? now : undefined)),
  };
}
