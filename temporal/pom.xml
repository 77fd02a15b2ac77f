<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rowhaul</groupId>
    <artifactId>rowhaul-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>rowhaul-temporal</artifactId>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <!-- The SDK's Jackson must be of the engine's version. -->
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>2.23.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.rowhaul</groupId>
      <artifactId>rowhaul-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.temporal</groupId>
      <artifactId>temporal-sdk</artifactId>
      <version>1.42.0</version>
    </dependency>
    <dependency>
      <!-- No code uses it. It makes this module's class path the whole program's, for the launcher and the tests. -->
      <groupId>dev.rowhaul</groupId>
      <artifactId>rowhaul-cli</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.rowhaul</groupId>
      <artifactId>rowhaul-engine</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.rowhaul</groupId>
      <artifactId>rowhaul-cli</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
