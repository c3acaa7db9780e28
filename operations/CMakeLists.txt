reckon_folder(operations USES adapters workflows)
