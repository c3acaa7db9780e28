import { useLayoutEffect, useRef } from "react";
import { Link } from "wouter";

import { runAddress } from "../../addresses";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { addDays, dayName, daysBetween } from "../../i18n/format";
import { runStates, stateOfDay } from "../../i18n/terms";
import { Legend } from "../../ui/BarChart";
import { Icon } from "../../ui/Icon";
import { Card } from "../../ui/layout";
import "./Calendar.css";

const lookOf = (state: string) => (state === "BILL_MISSING" ? "bad missing" : runStates.tone(state));

/** Tells the states apart without their colours. */
function Mark({ day }: { day: Api["RunSummary"] }) {
  if (day.bill_missing) return "?";
  if (day.state === "NOT_RUN") return null;
  if (day.state === "FAILED") return <Icon name="close" />;
  if (day.state === "FINISHED") return <Icon name="check" />;
  if (day.state === "WAIT_MANUAL_REVIEW") return day.open_differences > 99 ? "99+" : day.open_differences;
  return <Icon name="clock" />;
}

function Day({ day }: { day: Api["RunSummary"] | undefined }) {
  if (!day) return <span className="day" />;
  const state = stateOfDay(day);
  const label = `${day.channel} ${day.date}: ${runStates.name(state)}`;
  return (
    <Link
      className={`day ${lookOf(state)}`}
      href={runAddress(day)}
      aria-label={label}
      title={`${label}\n${day.remark}`}
    >
      <Mark day={day} />
    </Link>
  );
}

interface CalendarProps {
  overview: Api["Overview"];
  move: (range: { from: string; to: string }) => void;
}

export function Calendar({ overview: { from, to, calendar }, move }: CalendarProps) {
  const dates = Array.from({ length: daysBetween(from, to) + 1 }, (_, index) => addDays(from, index));
  const shift = (days: number) => move({ from: addDays(from, days), to: addDays(to, days) });
  const scroller = useRef<HTMLDivElement>(null);
  // On a narrow screen, the latest days are the ones to see.
  useLayoutEffect(() => {
    scroller.current?.scrollTo({ left: scroller.current.scrollWidth });
  }, [to]);
  const legend = ["FINISHED", "WAIT_MANUAL_REVIEW", "RECONCILING", "FAILED", "BILL_MISSING", "NOT_RUN"];
  return (
    <Card
      title={t("Calendar")}
      actions={
        <>
          <span className="muted">{`${dayName(from)} – ${dayName(to, { dateStyle: "medium" })}`}</span>
          <button aria-label={t("Earlier days")} onClick={() => shift(-dates.length)}>
            <Icon name="left" />
          </button>
          <button aria-label={t("Later days")} onClick={() => shift(dates.length)}>
            <Icon name="right" />
          </button>
        </>
      }
    >
      <div className="calendar" ref={scroller}>
        <div style={{ gridTemplateColumns: `max-content repeat(${dates.length}, minmax(26px, 1fr))` }}>
          <strong />
          {dates.map((date) => (
            <small key={date}>
              {dayName(date, { weekday: "narrow" })}
              <b>{Number(date.slice(8))}</b>
            </small>
          ))}
          {calendar.map(({ channel, days }) => [
            <strong key={channel}>{channel}</strong>,
            ...dates.map((date) => <Day key={date} day={days.find((day) => day.date === date)} />),
          ])}
        </div>
      </div>
      <Legend entries={legend.map((state) => ({ name: runStates.name(state), tone: lookOf(state) }))} />
    </Card>
  );
}
