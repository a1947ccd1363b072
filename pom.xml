<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.weft</groupId>
  <artifactId>weft-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <name>Weft</name>
  <description>Coroutines for plain Java 17+</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>
  <developers>
    <developer>
      <name>The Weft project</name>
    </developer>
  </developers>

  <!-- A new library module needs a line here, a pom that names this parent and depends on weft-core, and a
       dependency in weft-bom/pom.xml and integration/pom.xml. It inherits weaving, tests, formatting and lint. -->
  <modules>
    <module>weft-bom</module>
    <module>weft-compiler</module>
    <module>weft-core</module>
    <module>weft-test</module>
    <module>weft-context</module>
    <module>weft-net</module>
    <module>weft-durable</module>
    <module>weft-console</module>
    <module>weft-spring</module>
    <module>examples</module>
    <module>example-service</module>
    <module>integration</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- A fixed time makes the jars reproducible. -->
    <project.build.outputTimestamp>2026-12-31T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>17</maven.compiler.release>
    <!-- 9.11.1 throws ArrayIndexOutOfBoundsException while it widens the jumps of some woven methods of over 32 KB. -->
    <!-- With 9.11.1, ClassWriter fails as it widens the jumps of a very large method. RandomProgramTest has one. -->
    <asm.version>9.10.1</asm.version>
    <errorprone.version>2.53.0</errorprone.version>
    <nullaway.version>0.14.4</nullaway.version>
    <spring-boot.version>4.2.0</spring-boot.version>
    <!-- The checks that are off:
         ReferenceEquality: tasks, frames, exceptions and instructions are compared by identity, on purpose.
         NamedLikeContextualKeyword: yield is a method of the public API.
         ThreadPriorityCheck: spin loops call Thread.yield(), and a dispatcher's thread sets its priority so as not to
           inherit that of its maker. -->
    <errorprone.options>-Xep:ReferenceEquality:OFF -Xep:NamedLikeContextualKeyword:OFF -Xep:ThreadPriorityCheck:OFF -XepDisableWarningsInGeneratedCode -XepExcludedPaths:.*/generated-sources/.*</errorprone.options>
    <excludedGroups>stress</excludedGroups>
    <test.timeout>60 s</test.timeout>
    <surefire.timeout>480</surefire.timeout>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-enforcer-plugin</artifactId>
          <version>3.6.3</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <annotationProcessorPaths>
            <path>
              <groupId>dev.weft</groupId>
              <artifactId>weft-compiler</artifactId>
              <version>${project.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <useModulePath>false</useModulePath>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.6</version>
        <configuration>
          <useModulePath>false</useModulePath>
          <properties>
            <!-- A test that hangs is interrupted after a thread dump. If it ignores that, surefire.timeout ends it. -->
            <configurationParameters>
              junit.jupiter.execution.timeout.default = ${test.timeout}
              junit.jupiter.execution.timeout.mode = disabled_on_debug
              junit.jupiter.execution.timeout.threaddump.enabled = true
              jqwik.database =
              jqwik.reporting.onlyfailures = true
            </configurationParameters>
          </properties>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <palantirJavaFormat>
              <version>2.103.0</version>
            </palantirJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- mvn -Prelease verify: adds source and Javadoc jars. -->
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.4.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <skip>${maven.deploy.skip}</skip>
              <doclint>all,-missing</doclint>
              <notimestamp>true</notimestamp>
              <quiet>true</quiet>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- The peers include virtual threads, so JDK 17 cannot build them. -->
    <profile>
      <id>benchmarks</id>
      <activation>
        <jdk>[25,)</jdk>
      </activation>
      <modules>
        <module>benchmarks</module>
        <module>benchmarks/spring</module>
      </modules>
    </profile>

    <!-- mvn -Pstress verify: adds the long runs, the tests tagged "stress". -->
    <profile>
      <id>stress</id>
      <properties>
        <excludedGroups/>
        <test.timeout>30 m</test.timeout>
        <surefire.timeout>7200</surefire.timeout>
      </properties>
    </profile>

    <!-- mvn -Plint test-compile: Error Prone on all code, NullAway on all but tests. -->
    <profile>
      <id>lint</id>
      <build>
        <!-- Its own folder, or classes that are up to date would go unchecked. -->
        <directory>${project.basedir}/target/lint</directory>
        <plugins>
          <plugin>
            <artifactId>maven-enforcer-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <rules>
                    <requireJavaVersion>
                      <version>25</version>
                      <message>The lint profile needs JDK 25: set JAVA_HOME.</message>
                    </requireJavaVersion>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>${errorprone.version}</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>${nullaway.version}</version>
                </path>
              </annotationProcessorPaths>
              <compilerArgs>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-Xplugin:ErrorProne ${errorprone.options} -XepOpt:NullAway:AnnotatedPackages=dev.weft -XepOpt:NullAway:JSpecifyMode=true</arg>
              </compilerArgs>
            </configuration>
            <executions>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-Xplugin:ErrorProne ${errorprone.options} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=dev.weft</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
