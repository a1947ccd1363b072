package dev.weft.integration.tools;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Installs Weft in a private Maven repository, for projects that use it from outside. */
final class Installation {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    static final Path REPOSITORY = Path.of("target/tools/repository").toAbsolutePath();

    private static final String INPUTS = "weft|\\.mvn/.*|([^/]+/|benchmarks/spring/)?pom\\.xml|weft-[^/]+/src/main/.*";

    private Installation() {}

    /** Builds a module and those it needs. It does so in a copy, so that the checkout's own build is not disturbed. */
    static void install(String module, Workspace copy) throws Exception {
        try (Stream<Path> paths = Files.walk(ROOT)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                String name = ROOT.relativize(file).toString().replace('\\', '/');
                if (name.matches(INPUTS)) {
                    Files.createDirectories(copy.resolve(name).getParent());
                    Files.copy(file, copy.resolve(name));
                }
            }
        }
        maven(copy, "-pl", module, "-am", "-Dmaven.test.skip", "install");
    }

    /** Runs Maven against the private repository, and fails if the build does. */
    static void maven(Workspace project, String... arguments) throws Exception {
        var command = new ArrayList<>(List.of("mvn", "-B", "-q", "-Dmaven.repo.local=" + REPOSITORY));
        command.addAll(List.of(arguments));
        project.run(Map.of("MAVEN_OPTS", "-XX:TieredStopAtLevel=1"), command.toArray())
                .output();
    }
}
