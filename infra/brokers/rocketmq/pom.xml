<?xml version="1.0" encoding="UTF-8"?>
<!-- The RocketMQ name server and proxy. The proxy brings the broker. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>reckon.tests</groupId>
  <artifactId>rocketmq</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <!-- Keeps the versions that upstream releases with. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.apache.rocketmq</groupId>
        <artifactId>rocketmq-all</artifactId>
        <version>5.3.3</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>
  <dependencies>
    <dependency>
      <groupId>org.apache.rocketmq</groupId>
      <artifactId>rocketmq-namesrv</artifactId>
      <version>5.3.3</version>
    </dependency>
    <dependency>
      <groupId>org.apache.rocketmq</groupId>
      <artifactId>rocketmq-proxy</artifactId>
      <version>5.3.3</version>
    </dependency>
  </dependencies>
</project>
