package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.benchmarks.KotlinStreams;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * A dozen pipelines that run before a row is measured, as a real program's would. They give each call inside a library's
 * operators many targets, which a JVM that had run one pipeline would inline.
 */
final class OtherPipelines {
    /** Short runs, with a long one now and then. */
    private static final List<Integer> LENGTHS =
            IntStream.range(0, 600).mapToObj(i -> i % 50 == 0 ? 2_000 : 8).toList();

    static @Nullable Object last;

    private OtherPipelines() {}

    static void warm(String contender) {
        for (int length : LENGTHS) {
            List<Integer> list = IntStream.range(0, length).boxed().toList();
            switch (contender) {
                case "weft" -> Weft.run(scope -> weft(list));
                case "kotlin" -> KotlinStreams.otherPipelines(list);
                case "reactor", "reactorInParallel" -> reactor(list);
                default -> throw new IllegalArgumentException("No pipelines for " + contender);
            }
        }
    }

    @Suspends
    private static int afterCheckpoint(int n) {
        Weft.checkpoint();
        return n;
    }

    @Suspends
    private static void weft(List<Integer> list) {
        Source<Integer> listed = Source.from(list);
        Source<Integer> counted = Source.range(0, list.size());
        Source<Integer> yielded = Source.of(out -> out.yieldAll(list));
        listed.map(n -> n * 3).filter(n -> n > 9).forEach(x -> last = x);
        yielded.map(n -> "#" + n)
                .filter(text -> text.length() > 2)
                .map(String::length)
                .forEach(x -> last = x);
        counted.filter(n -> n % 2 == 0).map(n -> (long) n).take(500).forEach(x -> last = x);
        listed.map(n -> n / 4).distinctUntilChanged().drop(1).forEach(x -> last = x);
        yielded.scan(0, (total, n) -> total ^ n).takeWhile(n -> n >= 0).forEach(x -> last = x);
        counted.flatMap(n -> Source.just(n, -n)).filter(n -> n < 0).forEach(x -> last = x);
        listed.batch(3).map(List::size).take(100).forEach(x -> last = x);
        yielded.map(n -> n * 0.5).buffer(16).filter(x -> x > 1).forEach(x -> last = x);
        counted.transform((n, out) -> out.yield(-n)).map(Object::hashCode).forEach(x -> last = x);
        listed.take(50).flatMap(2, n -> Source.range(0, 3).map(i -> i + n)).forEach(x -> last = x);
        yielded.dropWhile(n -> n < 3)
                .map(n -> afterCheckpoint(n))
                .recover(failure -> Source.empty())
                .forEach(x -> last = x);
        counted.onEach(n -> last = n).batch(4, Duration.ofMinutes(1)).take(20).forEach(x -> last = x);
    }

    private static void reactor(List<Integer> list) {
        Flux<Integer> listed = Flux.fromIterable(list);
        Flux<Integer> counted = Flux.range(0, list.size());
        Flux<Integer> yielded = Flux.create(out -> {
            list.forEach(out::next);
            out.complete();
        });
        listed.map(n -> n * 3).filter(n -> n > 9).subscribe(x -> last = x);
        yielded.map(n -> "#" + n)
                .filter(text -> text.length() > 2)
                .map(String::length)
                .subscribe(x -> last = x);
        counted.filter(n -> n % 2 == 0).map(n -> (long) n).take(500).subscribe(x -> last = x);
        listed.map(n -> n / 4).distinctUntilChanged().skip(1).subscribe(x -> last = x);
        yielded.scan(0, (total, n) -> total ^ n).takeWhile(n -> n >= 0).subscribe(x -> last = x);
        counted.flatMapIterable(n -> Set.of(n + 1, -n)).filter(n -> n < 0).subscribe(x -> last = x);
        listed.buffer(3).map(List::size).take(100).subscribe(x -> last = x);
        yielded.map(n -> n * 0.5)
                .hide()
                .publishOn(Schedulers.immediate(), 16)
                .filter(x -> x > 1)
                .subscribe(x -> last = x);
        counted.handle((n, out) -> out.next(-n)).map(Object::hashCode).subscribe(x -> last = x);
        listed.take(50).flatMap(n -> Flux.range(0, 3).map(i -> i + n), 2).subscribe(x -> last = x);
        yielded.skipWhile(n -> n < 3)
                .concatMap(Mono::just)
                .onErrorResume(failure -> Flux.empty())
                .subscribe(x -> last = x);
        counted.doOnNext(n -> last = n)
                .bufferTimeout(4, Duration.ofMinutes(1))
                .take(20)
                .subscribe(x -> last = x);
    }
}
