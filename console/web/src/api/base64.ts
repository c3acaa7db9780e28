import { t } from "../i18n";

export const base64Of = (bytes: Blob) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^.*,/, ""));
    reader.onerror = () => reject(new Error(t("The file could not be read.")));
    reader.readAsDataURL(bytes);
  });
