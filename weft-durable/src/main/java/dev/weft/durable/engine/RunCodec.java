package dev.weft.durable.engine;

import dev.weft.durable.format.Decoder;
import dev.weft.durable.format.Document;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.stack.Rules;
import dev.weft.durable.stack.StackReader;
import dev.weft.durable.stack.StackWriter;
import dev.weft.durable.stack.VariableCheck;
import dev.weft.durable.store.Rows.Signal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns inputs, results and signals into snapshots and back, and loads runs. It throws {@link Refusal} if it cannot. */
public final class RunCodec {
    /** The kind of a result's snapshot. This word is stored. */
    public static final String RESULT = "Result";

    private final Rules rules;
    private final VariableCheck variables;
    private final Function<RunLink, Object> handles;

    /** {@code handles} makes the {@code Run} for a link. */
    public RunCodec(Rules rules, VariableCheck variables, Function<RunLink, Object> handles) {
        this.rules = rules;
        this.variables = variables;
        this.handles = handles;
    }

    public byte[] saveInput(@Nullable Object input) {
        return StackWriter.write(rules, RunStrand.KIND, RunStrand.NEW, null, null, input);
    }

    public byte[] saveSignal(Object payload) {
        return StackWriter.write(rules, "Signal", "done", null, null, payload);
    }

    byte[] saveResult(@Nullable Object result) {
        return StackWriter.write(rules, RESULT, "done", null, null, result);
    }

    /** Loads a snapshot that holds a value and no frames. */
    public @Nullable Object loadValue(byte[] bytes) {
        return new StackReader(rules, decode(bytes), null).value();
    }

    @Nullable
    Object loadSignal(Signal signal) {
        try {
            return loadValue(signal.payload());
        } catch (Refusal refusal) {
            throw refusal.at("the signal \"" + signal.name() + "\"");
        }
    }

    /** Loads a run, and runs none of it. */
    RunStrand loadRun(String id, byte[] state) {
        return loadRun(new RunLink(id, this), state);
    }

    RunStrand loadRun(RunLink link, byte[] state) {
        return new RunStrand(rules, handles.apply(link), decode(state));
    }

    /** Why this program cannot load a run or store it further on, or null if it can. */
    public @Nullable String problemWith(String id, byte[] state) {
        return problem(() -> {
            loadRun(id, state);
            variables.requireStorable(decode(state));
        });
    }

    /** Whether a run's frames are of format 1, which does not say what a deploy must preserve. */
    public boolean isUnchecked(byte[] state) {
        try {
            Document document = decode(state);
            return document.progress() == null && !document.frames().isEmpty();
        } catch (Refusal unloadable) {
            return false;
        }
    }

    /** Why this program cannot load a signal, or null if it can. */
    public @Nullable String problemWith(Signal signal) {
        return problem(() -> loadSignal(signal));
    }

    private static @Nullable String problem(Runnable load) {
        try {
            load.run();
            return null;
        } catch (Throwable failure) { // Loading calls the user's constructors, codecs and migrations.
            return ErrorText.cannot("load", failure);
        }
    }

    private Document decode(byte[] bytes) {
        return Decoder.decode(bytes, rules.maxBytes());
    }
}
