import { size } from "../i18n/format";
import { Icon } from "./Icon";

interface FileLinkProps {
  file: { name: string; bytes: number; sha256: string };
  /** Absent when the file cannot be downloaded. */
  href?: string;
}

export const FileLink = ({ file, href }: FileLinkProps) => (
  <div>
    <p>
      {href ? (
        <a href={href} download>
          <Icon name="download" /> {file.name}
        </a>
      ) : (
        file.name
      )}{" "}
      <small className="muted nowrap">{size(file.bytes)}</small>
    </p>
    <p className="code muted">SHA-256 {file.sha256}</p>
  </div>
);
