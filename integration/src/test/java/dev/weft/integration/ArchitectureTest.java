package dev.weft.integration;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the compiled classes to the layers that {@code docs/architecture.md} draws. */
class ArchitectureTest {
    private static final int MAX_FILES = 25;
    private static final int MAX_HIDDEN_TYPES = 10;

    /** The layers of core, lowest first. A class may use its own layer and those before it. */
    private static final List<String> LAYERS = List.of(
            "internal.reflect",
            "runtime.failure",
            "internal.loader",
            "runtime",
            "vocabulary",
            "internal.util",
            "internal.env",
            "internal.pool",
            "internal.local",
            "internal.job",
            "internal.wait",
            "internal.task",
            "internal.channel",
            "runtime.port",
            "internal.generator",
            "runtime.generator",
            "runtime.resource",
            "runtime.jdk",
            "runtime.thread",
            "runtime.stream",
            "internal.stream.chain",
            "internal.stream.queue",
            "internal.stream",
            "internal.simulation",
            "internal.monitor",
            "facades",
            "sync",
            "control");

    /** The types of {@code dev.weft} that any layer may use. The rest of that package are the facades. */
    private static final Set<String> VOCABULARY = Set.of(
            "Advised",
            "Awaitable",
            "Blocking",
            "BlockingRunnable",
            "BlockingSupplier",
            "Callback",
            "Callback$Starter",
            "Cancelled",
            "ChannelClosedException",
            "Dump$State",
            "Handle",
            "Overflow",
            "Preemptible",
            "SchedulerMXBean",
            "SendResult",
            "SuspendingBiConsumer",
            "SuspendingBiFunction",
            "SuspendingCloseable",
            "SuspendingConsumer",
            "SuspendingFunction",
            "SuspendingRunnable",
            "SuspendingSupplier",
            "Suspends",
            "ThreadContext",
            "TimedOutException",
            "WorkerPool$WhenFull");

    /** The sealed interfaces among the facades, by the one class that implements each and so must name it. */
    private static final Map<String, String> IMPLEMENTED = Map.of(
            "dev.weft.internal.task.TaskJob",
            "dev.weft.Task",
            "dev.weft.internal.channel.SelectClause",
            "dev.weft.Clause");

    /** The types of {@code dev.weft.durable} that the engine and the store may use, with those nested in them. */
    private static final DescribedPredicate<JavaClass> DURABLE_VOCABULARY = DescribedPredicate.describe(
            "durable vocabulary",
            type -> type.getBaseComponentType()
                    .getName()
                    .matches("dev\\.weft\\.durable\\.(RunEvent|RunFailedException|RunListener)(\\$.*)?"));

    private static final JavaClasses CORE = classesOf(Path.of("../weft-core"));

    @Test
    void everyClassOfCoreIsInALayer() {
        assertThat(CORE.stream().map(ArchitectureTest::layerOf).collect(Collectors.toSet()))
                .containsExactlyInAnyOrderElementsOf(LAYERS);
    }

    @Test
    void noClassOfCoreUsesAHigherLayer() {
        assertThat(CORE.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(ArchitectureTest::pointsUpwards)
                        .map(Dependency::getDescription))
                .isEmpty();
    }

    @Test
    void theWeaversStagesAreThoseOfTheTableAndEachUsesOnlyThoseAboveIt() throws IOException {
        String page = Files.readString(Path.of("../docs/architecture.md"));
        List<String> stages = page.substring(page.indexOf("| Package | Job |"))
                .lines()
                .takeWhile(row -> row.startsWith("|"))
                .skip(2)
                .flatMap(row ->
                        Stream.of(row.split("\\|", -1)[1].replaceAll("[ `]", "").split(",")))
                .map(stage -> "dev.weft.compiler.weave." + stage)
                .toList();
        List<JavaClass> classes = classesOf(Path.of("../weft-compiler")).stream()
                .filter(type -> type.getPackageName().startsWith("dev.weft.compiler.weave."))
                .toList();

        assertThat(classes.stream().map(JavaClass::getPackageName).distinct())
                .containsExactlyInAnyOrderElementsOf(stages);
        assertThat(classes.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> stages.indexOf(use.getTargetClass().getPackageName())
                                > stages.indexOf(use.getOriginClass().getPackageName()))
                        .map(Dependency::getDescription))
                .isEmpty();
    }

    @Test
    void apiPackageHidesLittle() {
        assertThat(CORE.stream()
                        .filter(type -> type.getPackageName().equals("dev.weft") && type.isTopLevelClass())
                        .filter(type -> !type.getModifiers().contains(JavaModifier.PUBLIC))
                        .map(JavaClass::getName))
                .hasSizeLessThanOrEqualTo(MAX_HIDDEN_TYPES);
    }

    /** Core's API package is both its lowest layer and its highest, so the tests above cover that module. */
    @ParameterizedTest
    @MethodSource("dev.weft.integration.StructureTest#modules")
    void packagesHaveNoCycles(Path module) {
        slices().matching("dev.weft.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(DescribedPredicate.alwaysTrue(), DURABLE_VOCABULARY)
                .check(module.endsWith("weft-core") ? CORE : classesOf(module));
    }

    @Test
    void durableVocabularyUsesNothingElseOfItsModule() {
        assertThat(classesOf(Path.of("../weft-durable")).that(DURABLE_VOCABULARY).stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .map(Dependency::getTargetClass)
                        .filter(used -> used.getPackageName().startsWith("dev.weft.durable")))
                .isNotEmpty()
                .allMatch(DURABLE_VOCABULARY);
    }

    @ParameterizedTest
    @MethodSource("dev.weft.integration.StructureTest#modules")
    void packagesAreSmall(Path module) {
        Path sources = module.resolve("src/main/java");
        Map<Path, Long> sizes = Subject.filesIn(sources).stream()
                .filter(file -> !file.endsWith("package-info.java"))
                .collect(Collectors.groupingBy(Path::getParent, Collectors.counting()));
        // Users import the API from this one package.
        sizes.remove(sources.resolve("dev/weft"));
        assertThat(sizes)
                .isNotEmpty()
                .allSatisfy((folder, files) ->
                        assertThat(files).as("files in %s", folder).isLessThanOrEqualTo(MAX_FILES));
    }

    private static JavaClasses classesOf(Path module) {
        return new ClassFileImporter().importPath(module.resolve("target/classes"));
    }

    private static boolean pointsUpwards(Dependency dependency) {
        JavaClass user = dependency.getOriginClass();
        JavaClass used = dependency.getTargetClass().getBaseComponentType();
        if (!used.getName().startsWith("dev.weft.") || used.getName().equals(IMPLEMENTED.get(user.getName()))) {
            return false;
        }
        return LAYERS.indexOf(layerOf(used)) > LAYERS.indexOf(layerOf(user));
    }

    private static String layerOf(JavaClass type) {
        if (!type.getPackageName().equals("dev.weft")) {
            return type.getPackageName().substring("dev.weft.".length());
        }
        return VOCABULARY.contains(type.getName().substring("dev.weft.".length())) ? "vocabulary" : "facades";
    }
}
