package dev.weft.runtime.jdk;

import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Objects;
import java.util.Spliterator;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Pipeline} in the order that JDK 25 runs a sequential stream: each element goes through all the stages
 * before the next is taken, and none is taken once the stages want no more.
 */
@Direct
public final class Evaluation {
    private static final Pattern FAIL_FAST = Pattern.compile(
            "java\\.util\\.(ArrayList\\$.+|(LinkedList|HashMap|TreeMap|PriorityQueue|Vector)\\$\\w+Spliterator)");

    /** Whether a class of spliterator looks for a modification after its last element too, which a cursor would miss. */
    private static final ClassValue<Boolean> CHECKS_AT_END = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return FAIL_FAST.matcher(type.getName()).matches();
        }
    };

    private Evaluation() {}

    /** Ends the pipeline with a terminal, and runs it. Returns the terminal, which then holds the result. */
    @Suspends
    static Stage run(Pipeline pipeline, Stage terminal) {
        Stage first = Objects.requireNonNull(pipeline.add(terminal).first);
        Collection<?> list = pipeline.commonList();
        Cursor cursor = list != null
                ? new Cursor(list.iterator())
                : new Cursor(pipeline.head().spliterator());
        int characteristics = list != null ? Spliterator.SIZED : characteristicsOf(cursor.source);
        long size = list != null ? list.size() : cursor.source.getExactSizeIfKnown();
        for (Stage stage = first; stage != terminal; stage = stage.next) {
            characteristics = stage.begin(characteristics);
            size = stage.sizeAfter(size);
        }
        if (terminal instanceof PlainTerminals.Count && (characteristics & Spliterator.SIZED) != 0) {
            return terminal.startingWith(null, size);
        }
        terminal.expect(characteristics, size);
        ModificationCheck check = checkOf(pipeline, cursor);
        for (boolean unused : Uncopyable.ONCE) {
            drain(cursor, first);
            check.run();
            for (Stage stage = first; stage != terminal; stage = stage.next) {
                if (stage instanceof PlainStages.Sorted sorted && sorted.isBarrier()) {
                    drain(sorted.release(), stage.next);
                }
            }
        }
        return terminal;
    }

    private static int characteristicsOf(Spliterator<?> source) {
        int characteristics = source.characteristics() & Stage.ALL;
        boolean byComparator = (characteristics & Spliterator.SORTED) != 0 && source.getComparator() != null;
        return byComparator ? characteristics & ~Spliterator.SORTED : characteristics;
    }

    private static ModificationCheck checkOf(Pipeline pipeline, Cursor cursor) {
        Collection<?> collection = pipeline.collection;
        if (cursor.iterator != null) {
            return collection instanceof ArrayList<?> list
                    ? ModificationCheck.ofArrayList(list)
                    : ModificationCheck.NONE;
        }
        return collection != null && CHECKS_AT_END.get(cursor.source.getClass())
                ? ModificationCheck.of(collection)
                : ModificationCheck.NONE;
    }

    @Suspends
    private static void drain(Cursor cursor, Stage first) {
        if (first.loop != Stage.NO_FUNCTION) {
            first.cursor = cursor;
            push(first, null, 0);
            return;
        }
        while (!first.cancelled && cursor.source.tryAdvance(cursor)) {
            admit(first, cursor.element, cursor.bits);
        }
    }

    /** Takes an element through the stages from {@code first} on; or all those of its cursor, if it has one. */
    @Suspends
    @Frameless
    private static void push(Stage first, @Nullable Object element, long bits) {
        first.loop.accept(first, element, bits);
    }

    /** A pipeline over a stream that the compiler wrote no loop for. It may have a terminal, and no other stage. */
    static Pipeline withoutStages(BaseStream<?, ?> stream) {
        return Pipeline.of(stream, Stage.NO_FUNCTION);
    }

    /** Runs one of the less common stages. Returns whether the element goes on to the next. */
    @Suspends
    public static boolean admit(Stage stage, @Nullable Object element, long bits) {
        switch (stage.kind) {
            case Stage.DROP_WHILE -> {
                stage.triggered = stage.triggered || !stage.primitive.test(element, bits);
                return stage.triggered;
            }
            case Stage.TAKE_WHILE, Stage.STOP_IF_TRUE, Stage.STOP_IF_FALSE -> {
                if (!stage.triggered && stage.primitive.test(element, bits) == (stage.kind == Stage.STOP_IF_TRUE)) {
                    stage.triggered = true;
                    stage.cancel();
                }
                return stage.kind == Stage.TAKE_WHILE && !stage.triggered;
            }
            case Stage.REDUCE -> {
                stage.value = stage.triggered ? stage.function.apply(stage.value, element, 0, 0) : element;
                stage.triggered = true;
            }
            case Stage.REDUCE_BITS -> {
                stage.bits = stage.triggered ? stage.primitive.apply(null, stage.bits, bits) : bits;
                stage.triggered = true;
            }
            case Stage.FOR_EACH -> stage.function.accept(element, null, bits);
            case Stage.FLAT_MAP -> flatten(stage.function.apply(element, null, bits, 0), stage);
            case Stage.MAP_MULTI -> stage.function.accept(element, sinkInto(stage.next), bits);
            default -> passOutwards(stage, element, bits);
        }
        return false;
    }

    /** Runs what a {@code flatMap}'s function returned, which is a pipeline, a stream or null; and closes it. */
    @Suspends
    private static void flatten(@Nullable Object inner, Stage flatMap) {
        if (inner != null) {
            Pipeline pipeline =
                    inner instanceof Pipeline own ? own : withoutStages(((BaseStream<?, ?>) inner).sequential());
            try (BaseStream<?, ?> unusedHead = pipeline.commonList() == null ? pipeline.head() : null) {
                run(pipeline, new Stage(Stage.TO_OUTER).startingWith(flatMap, 0));
            }
        }
    }

    @Suspends
    private static void passOutwards(Stage terminal, @Nullable Object element, long bits) {
        Stage flatMap = (Stage) Objects.requireNonNull(terminal.value);
        if (!flatMap.triggered) {
            push(flatMap.next, element, bits);
            flatMap.triggered = flatMap.next.cancelled;
        }
        if (flatMap.triggered) {
            terminal.cancel();
        }
    }

    /** The consumer of a {@code mapMulti}. Its method is plain, so a wait in a later stage keeps the thread. */
    @Blocking
    private static ElementSink sinkInto(Stage next) {
        return (element, bits) -> push(next, element, bits);
    }
}
