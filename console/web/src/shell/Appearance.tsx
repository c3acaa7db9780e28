import { t } from "../i18n";
import { prefer, preferences, type Preferences } from "../preferences";
import logo from "./logo.svg";

export const Wordmark = () => (
  <div className="wordmark">
    <img src={logo} alt="" width={24} height={24} />
    Reckon
  </div>
);

export const Appearance = () => (
  <div className="appearance">
    <select
      aria-label={t("Language")}
      value={preferences.language}
      onChange={({ target }) => prefer("language", target.value as Preferences["language"])}
    >
      <option value="en">English</option>
      <option value="zh">中文</option>
    </select>
    <select
      aria-label={t("Theme")}
      value={preferences.theme}
      onChange={({ target }) => prefer("theme", target.value as Preferences["theme"])}
    >
      <option value="system">{t("System")}</option>
      <option value="light">{t("Light")}</option>
      <option value="dark">{t("Dark")}</option>
    </select>
  </div>
);
