package dev.weft.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Each file in {@code resources/rewriting/javaN} is one kind of code that must behave the same once it suspends. */
class RewritingTest {
    @TestFactory
    Stream<DynamicNode> everyKindOfCode() {
        return IntStream.of(17, 21, 25)
                .filter(release -> release <= Runtime.version().feature())
                .mapToObj(release -> Subject.RESOURCES.resolve("rewriting/java" + release))
                .flatMap(folder -> Subject.filesIn(folder).stream())
                .map(RewritingTest::checks);
    }

    private static DynamicNode checks(Path file) {
        var subject = new Subject(Subject.read(file));
        String name = file.getFileName().toString();
        assertThat(subject.expected()).as(name).contains("pause");
        return dynamicContainer(
                name,
                Stream.of(
                        check(name, "the plug-in", () -> subject.assertSameTraceSuspending(withPlugin(subject, "-g"))),
                        check(
                                name,
                                "no debug tables",
                                () -> subject.assertSameTraceSuspending(withPlugin(subject, "-g:none"))),
                        check(
                                name,
                                "the weaver",
                                () -> subject.assertSameTraceSuspending(
                                        subject.plain().woven())),
                        check(name, "stress", subject::assertSameTraceUnderStress),
                        check(
                                name,
                                "woven twice",
                                () -> assertSameBytes(
                                        subject.plain().woven().woven(),
                                        subject.plain().woven())),
                        check(
                                name,
                                "woven after the plug-in, and rebuilt",
                                () -> assertSameBytes(withPlugin(subject, "-g").woven(), withPlugin(subject, "-g")))));
    }

    /** Surefire reports dynamic tests by number, so a failure carries its own name. */
    private static DynamicNode check(String file, String how, Runnable check) {
        return dynamicTest(how, () -> {
            try {
                check.run();
            } catch (AssertionError | RuntimeException | LinkageError e) {
                throw new AssertionError(file + ", " + how, e);
            }
        });
    }

    private static Program withPlugin(Subject subject, String debug) {
        return Javac.withPlugin(subject.sources(), debug);
    }

    private static void assertSameBytes(Program actual, Program expected) {
        assertThat(actual.classes().keySet()).isEqualTo(expected.classes().keySet());
        expected.classes()
                .forEach((name, bytes) ->
                        assertThat(actual.classes().get(name)).as(name).isEqualTo(bytes));
    }
}
