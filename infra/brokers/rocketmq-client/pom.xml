<?xml version="1.0" encoding="UTF-8"?>
<!-- The official RocketMQ 5 client, whose libraries clash with the server's. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>reckon.tests</groupId>
  <artifactId>rocketmq-client</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.apache.rocketmq</groupId>
      <artifactId>rocketmq-client-java</artifactId>
      <version>5.0.8</version>
    </dependency>
  </dependencies>
</project>
