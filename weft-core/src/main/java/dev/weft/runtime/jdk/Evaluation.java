package dev.weft.runtime.jdk;

import dev.weft.Blocking;
import dev.weft.Suspends;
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
final class Evaluation {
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
        Spliterator<?> source = pipeline.head.spliterator();
        int characteristics = characteristicsOf(source);
        long size = source.getExactSizeIfKnown();
        for (Stage stage = first; stage != terminal; stage = stage.next) {
            characteristics = stage.begin(characteristics);
            size = stage.sizeAfter(size);
        }
        if (terminal instanceof PlainStages.Count && (characteristics & Spliterator.SIZED) != 0) {
            return terminal.startingWith(null, size);
        }
        ModificationCheck check = checkOf(pipeline.collection, source);
        for (boolean unused : Uncopyable.ONCE) {
            push(new Cursor(source, pipeline.headShape), first, null, 0);
            check.run();
            for (Stage stage = first; stage != terminal; stage = stage.next) {
                if (stage instanceof PlainStages.Sorted sorted && sorted.isBarrier()) {
                    push(sorted.release(), stage.next, null, 0);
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

    private static ModificationCheck checkOf(@Nullable Collection<?> collection, Spliterator<?> source) {
        return collection != null && CHECKS_AT_END.get(source.getClass())
                ? ModificationCheck.of(collection)
                : ModificationCheck.NONE;
    }

    /**
     * Takes elements through the stages from {@code first} on: those of the cursor, or if there is none, the one that is
     * given. The two loops are one method so that an element costs no call but those of the functions.
     */
    @Suspends
    private static void push(@Nullable Cursor cursor, Stage first, @Nullable Object element, long bits) {
        do {
            if (cursor != null) {
                if (first.cancelled || !cursor.advance()) {
                    return;
                }
                element = cursor.element;
                bits = cursor.bits;
            }
            boolean goesOn = true;
            for (Stage stage = first; goesOn; stage = stage.next) {
                switch (stage.kind) {
                    case Stage.PLAIN -> goesOn = stage.admit(element, bits);
                    case Stage.FILTER -> goesOn = stage.primitive.test(element, bits);
                    case Stage.MAP -> element = stage.function.apply(element, null, bits, 0);
                    case Stage.MAP_TO_BITS -> bits = stage.primitive.apply(element, bits, 0);
                    case Stage.PEEK, Stage.FOR_EACH -> {
                        stage.function.accept(element, null, bits);
                        goesOn = stage.kind == Stage.PEEK;
                    }
                    case Stage.REDUCE -> {
                        stage.value = stage.triggered ? stage.function.apply(stage.value, element, 0, 0) : element;
                        stage.triggered = true;
                        goesOn = false;
                    }
                    case Stage.REDUCE_BITS -> {
                        stage.bits = stage.triggered ? stage.primitive.apply(null, stage.bits, bits) : bits;
                        stage.triggered = true;
                        goesOn = false;
                    }
                    default -> goesOn = admit(stage, element, bits);
                }
            }
        } while (cursor != null);
    }

    /** Runs one of the less common stages. Returns whether the element goes on to the next. */
    @Suspends
    private static boolean admit(Stage stage, @Nullable Object element, long bits) {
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
                    inner instanceof Pipeline own ? own : Pipeline.of(((BaseStream<?, ?>) inner).sequential());
            try (BaseStream<?, ?> unusedHead = pipeline.head) {
                run(pipeline, new Stage(Stage.TO_OUTER, Stage.ALL).startingWith(flatMap, 0));
            }
        }
    }

    @Suspends
    private static void passOutwards(Stage terminal, @Nullable Object element, long bits) {
        Stage flatMap = (Stage) Objects.requireNonNull(terminal.value);
        if (!flatMap.triggered) {
            push(null, flatMap.next, element, bits);
            flatMap.triggered = flatMap.next.cancelled;
        }
        if (flatMap.triggered) {
            terminal.cancel();
        }
    }

    /** The consumer of a {@code mapMulti}. Its method is plain, so a wait in a later stage keeps the thread. */
    @Blocking
    private static ElementSink sinkInto(Stage next) {
        return (element, bits) -> push(null, next, element, bits);
    }
}
