<!-- For IDEs and `npm run check`. A run compiles the shims and the tools itself, from these sources. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.artrun</groupId><artifactId>artrun</artifactId><version>0</version><packaging>pom</packaging>
  <modules>
    <module>runner</module><module>shims</module><module>tools</module><module>bench</module><module>maven-extension</module>
  </modules>
  <properties>
    <maven.compiler.release>8</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <lint>all,-options,-classfile,-path</lint>
  </properties>
  <build>
    <sourceDirectory>src</sourceDirectory>
    <!-- Outside the modules, which are shipped. -->
    <directory>${project.basedir}/../target/${project.artifactId}</directory>
    <pluginManagement><plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version>
        <configuration>
          <proc>none</proc><failOnWarning>true</failOnWarning><compilerArgs><arg>-Xlint:${lint}</arg></compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId><artifactId>build-helper-maven-plugin</artifactId><version>3.6.0</version>
        <executions><execution><goals><goal>add-source</goal></goals></execution></executions>
      </plugin>
    </plugins></pluginManagement>
  </build>
</project>
