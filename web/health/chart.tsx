import type { VNode } from "preact";

export interface Series {
  name: string;
  tone: "main" | "light" | "bad";
  /** One for each label. */
  values: (number | undefined)[];
}

interface ChartProps {
  title: string;
  labels: string[];
  /** Each is drawn over the one before it, so the greatest comes first. */
  series: Series[];
  format(value: number | undefined): string;
}

/** A bar chart. It is plain HTML, so it takes any width and the theme's colours. */
export function Chart({ title, labels, series, format }: ChartProps): VNode {
  const top = roundUp(Math.max(1, ...series.flatMap(({ values }) => values.map((value) => value ?? 0))));
  const readings = labels.map(
    (label, index) => `${label}: ${series.map(({ name, values }) => `${name} ${format(values[index])}`).join(", ")}`,
  );
  return (
    <figure class="copilot-chart">
      <figcaption>
        <b>{title}</b>
        {series.map(({ name, tone }: Series) => (
          <small key={name}>
            <i data-tone={tone} /> {name}
          </small>
        ))}
      </figcaption>
      <small>{format(top)}</small>
      <div class="copilot-chart__plot">
        {readings.map((reading: string, index: number) => (
          <div key={index} role="img" aria-label={reading} title={reading}>
            {series.map(({ name, tone, values }: Series) => (
              <i key={name} data-tone={tone} style={{ height: `${(100 * (values[index] ?? 0)) / top}%` }} />
            ))}
          </div>
        ))}
      </div>
      <div class="copilot-chart__axis" aria-hidden="true">
        <small>{labels[0]}</small>
        <small>{labels.at(-1)}</small>
      </div>
    </figure>
  );
}

/** To one significant digit. */
function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value));
  return Math.ceil(value / unit) * unit;
}
