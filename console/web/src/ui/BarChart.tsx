import { count } from "../i18n/format";
import type { Tone } from "../i18n/vocabulary";
import "./BarChart.css";

export const Legend = ({ entries }: { entries: { name: string; tone: string }[] }) => (
  <ul className="legend">
    {entries.map(({ name, tone }) => (
      <li key={name}>
        <i className={tone} />
        {name}
      </li>
    ))}
  </ul>
);

interface BarChartProps<Point> {
  points: Point[];
  label: (point: Point) => string;
  series: { name: string; tone: Tone; value: (point: Point) => number }[];
}

/** The least round number that holds `value` and has a whole half. */
function roundTop(value: number) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return unit * ([2, 4, 6, 8].find((step) => step * unit >= value) ?? 10);
}

const MOST_LABELS = 6;

/** Stacked bars. */
export function BarChart<Point>({ points, label, series }: BarChartProps<Point>) {
  const top = roundTop(Math.max(0, ...points.map((point) => series.reduce((sum, { value }) => sum + value(point), 0))));
  const labelEvery = points.length <= MOST_LABELS ? 1 : Math.ceil(points.length / 4);
  return (
    <div className="stack">
      <div className="chart">
        <div className="chart-scale" aria-hidden>
          {[top, top / 2, 0].map((mark) => (
            <span key={mark}>{mark.toLocaleString("en", { notation: "compact" })}</span>
          ))}
        </div>
        <div className="chart-bars">
          {points.map((point, index) => {
            const summary = [label(point), ...series.map(({ name, value }) => `${name}: ${count(value(point))}`)].join(
              "\n",
            );
            return (
              <div key={index} role="img" aria-label={summary} title={summary}>
                {series.map(
                  ({ name, tone, value }) =>
                    value(point) > 0 && (
                      <i key={name} className={tone} style={{ height: `${(100 * value(point)) / top}%` }} />
                    ),
                )}
                {index % labelEvery === Math.floor(labelEvery / 2) && <span>{label(point)}</span>}
              </div>
            );
          })}
        </div>
      </div>
      <Legend entries={series} />
    </div>
  );
}
