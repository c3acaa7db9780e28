reckon_folder(temporal USES protobuf::libprotobuf)
