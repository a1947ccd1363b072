package dev.weft.durable.migration;

import dev.weft.durable.format.Document;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stored frame on its way to today's code. Migrations edit it, and it keeps track of which variables were used. */
public final class FrameDraft {
    /** A stored variable, or one that a migration has set. Frames that were split from one frame share its variables. */
    public static final class Variable {
        /** Null if a migration has set it. */
        public final Document.@Nullable Local stored;

        private final String name;
        private final Supplier<@Nullable Object> value;
        private boolean used;

        private Variable(String name, Document.@Nullable Local stored, Supplier<@Nullable Object> value) {
            this.name = name;
            this.stored = stored;
            this.value = value;
        }

        /** Builds the value, which thereby has a use. */
        public @Nullable Object take() {
            used = true;
            return value.get();
        }

        /** Notes that a migration has put something in its place. */
        public void replace() {
            used = true;
        }
    }

    /** The frame as it was stored; after a split or a merge, the one that had this call. */
    public Document.Frame origin;

    public final String method;
    public int version;
    public String label;

    /** Whether a migration has chosen the call, which is then not compared with the stored one. */
    public boolean isPlaced;

    /** The frame that this one is waiting for. */
    public @Nullable FrameDraft callee;

    /** A frame has so few that a search takes less time than hashing. */
    private final List<Variable> variables = new ArrayList<>();

    /** The stored variables that this frame must account for. */
    private final List<Variable> owed = new ArrayList<>();

    /** {@code reader} builds the value of a stored variable. */
    public FrameDraft(Document.Frame stored, Function<Document.Local, @Nullable Object> reader) {
        this(stored, stored.method(), stored.version(), stored.label());
        for (Document.Local local : stored.locals()) {
            Variable variable = new Variable(local.name(), local, () -> reader.apply(local));
            variables.add(variable);
            owed.add(variable);
        }
    }

    private FrameDraft(Document.Frame origin, String method, int version, String label) {
        this.origin = origin;
        this.method = method;
        this.version = version;
        this.label = label;
    }

    public @Nullable Variable variable(String name) {
        for (Variable variable : variables) {
            if (variable.name.equals(name)) {
                return variable;
            }
        }
        return null;
    }

    /** The variables as a migration sees them. */
    public Map<String, Supplier<@Nullable Object>> values() {
        Map<String, Supplier<@Nullable Object>> values = new LinkedHashMap<>();
        variables.forEach(variable -> values.putIfAbsent(variable.name, variable::take));
        return values;
    }

    public void set(String name, @Nullable Object value) {
        Variable former = variable(name);
        Variable given = new Variable(name, null, () -> value);
        if (former == null) {
            variables.add(given);
        } else {
            variables.set(variables.indexOf(former), given);
            former.replace();
        }
    }

    public void resumeAt(String otherLabel) {
        label = otherLabel;
        isPlaced = true;
    }

    /** Moves the call to a new frame of another method, which this one calls at a label. Returns the new frame. */
    public FrameDraft extract(String callLabel, String helper, int helperVersion) {
        FrameDraft inner = new FrameDraft(origin, helper, helperVersion, label);
        inner.variables.addAll(variables);
        inner.isPlaced = isPlaced;
        inner.callee = callee;
        callee = inner;
        label = callLabel;
        isPlaced = false;
        origin = new Document.Frame(method, callLabel, "", 0, List.of(), version, "");
        return inner;
    }

    /** Takes over the callee's call, and those of its variables whose names are free. Returns the callee. */
    public FrameDraft inline() {
        FrameDraft inner = callee;
        if (inner == null) {
            throw new IllegalStateException(
                    "The frame is not in a call to a durable method, so there is none to inline");
        }
        inner.variables.forEach(variable -> {
            Variable own = variable(variable.name);
            if (own == null) {
                variables.add(variable);
            } else if (own.stored != null
                    && variable.stored != null
                    && Objects.equals(own.stored.value(), variable.stored.value())) {
                variable.replace();
            }
        });
        owed.addAll(inner.owed);
        origin = inner.origin;
        label = inner.label;
        isPlaced = inner.isPlaced;
        callee = inner.callee;
        return inner;
    }

    /** Whether every variable has had a use, so that none is {@link #unused} or {@link #setInVain}. */
    public boolean isUsedUp() {
        return areUsed(variables) && areUsed(owed);
    }

    private static boolean areUsed(List<Variable> some) {
        for (Variable variable : some) {
            if (!variable.used) {
                return false;
            }
        }
        return true;
    }

    /** The variables that the writer would still have read, and that nothing has used. */
    public Stream<Document.Local> unused() {
        return owed.stream()
                .filter(variable -> !variable.used)
                .flatMap(variable -> Stream.ofNullable(variable.stored))
                .filter(Document.Local::live);
    }

    /** The variables that a migration has set, and that nothing has used. */
    public Stream<String> setInVain() {
        return variables.stream()
                .filter(variable -> variable.stored == null && !variable.used)
                .map(variable -> variable.name);
    }

    /** Such as {@code order at "ship"}. */
    public String place() {
        return place(method, label);
    }

    public static String place(String method, String label) {
        return method + " at \"" + label + "\"";
    }
}
