import { useId, type ComponentProps, type ReactNode, type SyntheticEvent } from "react";

import { t } from "../i18n";
import type { Vocabulary } from "../i18n/vocabulary";

interface Labelled {
  label: string;
  hint?: string;
}

function Field({ label, hint, children }: Labelled & { children: (id: string) => ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children(id)}
      {hint && <small className="muted">{hint}</small>}
    </div>
  );
}

export const Input = ({ label, hint, ...input }: Labelled & ComponentProps<"input">) => (
  <Field label={label} hint={hint}>
    {(id) => <input id={id} {...input} />}
  </Field>
);

export const Reason = ({ label = t("Reason"), ...area }: Partial<Labelled> & ComponentProps<"textarea">) => (
  <Field label={label}>{(id) => <textarea id={id} name="reason" rows={3} required {...area} />}</Field>
);

export type Option = readonly [value: string, name: string];

export const plainOptions = (values: string[] = []) => values.map((value): Option => [value, value]);

export const optionsOf = (terms: Vocabulary, codes = terms.codes) =>
  codes.map((code): Option => [code, terms.name(code)]);

export const Options = ({ of }: { of: Option[] }) =>
  of.map(([value, name]) => (
    <option key={value} value={value}>
      {name}
    </option>
  ));

export const Select = ({
  label,
  hint,
  options,
  ...select
}: Labelled & ComponentProps<"select"> & { options: Option[] }) => (
  <Field label={label} hint={hint}>
    {(id) => (
      <select id={id} {...select}>
        <Options of={options} />
      </select>
    )}
  </Field>
);

export const Checkbox = ({ label, ...input }: Labelled & ComponentProps<"input">) => (
  <label className="checkbox">
    <input type="checkbox" {...input} />
    {label}
  </label>
);

interface ChoicesProps extends Labelled {
  name: string;
  values: string[];
  chosen: string[];
}

export const Choices = ({ label, hint, name, values, chosen }: ChoicesProps) => (
  <fieldset className="field">
    <legend>{label}</legend>
    <div className="row">
      {values.map((value) => (
        <Checkbox key={value} label={value} name={name} value={value} defaultChecked={chosen.includes(value)} />
      ))}
    </div>
    {hint && <small className="muted">{hint}</small>}
  </fieldset>
);

/** What was entered in a form, by the fields' names. */
export class Entered extends FormData {
  texts = (name: string) => this.getAll(name).filter((value) => typeof value === "string");
  text = (name: string) => this.texts(name)[0] ?? "";
}

export const submitTo = (send: (entered: Entered) => void) => (event: SyntheticEvent<HTMLFormElement>) => {
  event.preventDefault();
  send(new Entered(event.currentTarget));
};
