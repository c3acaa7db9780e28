import { useEffect, useId, type ReactNode } from "react";
import { Link } from "wouter";

import { Icon } from "./Icon";

interface PageProps {
  title: string;
  parent?: { href: string; name: string };
  badges?: ReactNode;
  subtitle?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, parent, badges, subtitle, actions, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · Reckon`;
  }, [title]);
  return (
    <div className="page">
      <header className="page-head">
        <div>
          {parent && (
            <Link className="parent" href={parent.href}>
              <Icon name="left" />
              {parent.name}
            </Link>
          )}
          <div className="row">
            <h1>{title}</h1>
            {badges}
          </div>
          {subtitle && <p className="muted">{subtitle}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface CardProps {
  title: string;
  note?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Card({ title, note, actions, children }: CardProps) {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <header>
        <div>
          <h2 id={id}>{title}</h2>
          {note && <p className="muted">{note}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

export const Facts = ({ children }: { children: ReactNode }) => <dl className="facts">{children}</dl>;

export const Fact = ({ name, children }: { name: string; children: ReactNode }) => (
  <div>
    <dt>{name}</dt>
    <dd>{children}</dd>
  </div>
);

interface FigureProps {
  name: string;
  note?: ReactNode;
  href?: string;
  alarming?: boolean;
  children: ReactNode;
}

export function Figure({ name, note, href, alarming, children }: FigureProps) {
  const content = (
    <>
      <span className="muted">{name}</span>
      <strong className={alarming ? "bad ink" : undefined}>{children}</strong>
      {note && <small className="muted">{note}</small>}
    </>
  );
  return href ? (
    <Link className="figure" href={href}>
      {content}
    </Link>
  ) : (
    <div className="figure">{content}</div>
  );
}
