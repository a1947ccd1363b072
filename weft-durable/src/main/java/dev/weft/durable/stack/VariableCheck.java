package dev.weft.durable.stack;

import dev.weft.durable.format.Document;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.runtime.Workflows;
import dev.weft.durable.values.DeclaredTypes;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds the variables that would fail a save or a load whatever they held, before any run has reached them. */
public final class VariableCheck {
    private final Rules rules;
    private final Set<Class<?>> ports;
    private final Map<Set<StoredMethod>, List<String>> known = new ConcurrentHashMap<>();

    /** {@code ports} are the types that a load supplies itself, such as {@code Run}. */
    public VariableCheck(Rules rules, Set<Class<?>> ports) {
        this.rules = rules;
        this.ports = ports;
    }

    /** Throws a {@link Refusal} that lists the problems of the methods that a workflow may run, if there are any. */
    public void requireStorable(Object workflow) {
        Set<StoredMethod> roots = new LinkedHashSet<>();
        Workflows.targetsOf(workflow)
                .forEach(target -> roots.addAll(rules.calls.targets(target.receiver(), target.method())));
        requireNone(problemsFrom(roots));
    }

    /** Throws a {@link Refusal} that lists the problems of the methods that a stored stack may run, if there are any. */
    public void requireStorable(Document stack) {
        requireNone(problemsFrom(new LinkedHashSet<>(rules.directory().methodsOf(stack))));
    }

    /** The problems of the durable methods that share a top-level class with this one, and of those that they call. */
    public List<String> problemsIn(Class<?> type) {
        Set<StoredMethod> roots = new LinkedHashSet<>();
        Stream.of(type.getNestMembers()).forEach(member -> roots.addAll(StoredMethod.in(member)));
        return problemsFrom(roots);
    }

    private static void requireNone(List<String> problems) {
        if (!problems.isEmpty()) {
            throw new Refusal(String.join("\n", problems));
        }
    }

    private List<String> problemsFrom(Set<StoredMethod> roots) {
        List<String> problems = known.get(roots);
        if (problems == null) {
            DeclaredTypes types = new DeclaredTypes(rules.catalogFor(List.copyOf(roots)), ports);
            Map<String, String> byVariable = new LinkedHashMap<>();
            testedByCallers(roots)
                    .forEach((method, tested) -> method.places.forEach(place -> {
                        for (Slot slot : place.slots) {
                            problemWith(slot, place, tested, types)
                                    .ifPresent(problem -> byVariable.putIfAbsent(
                                            method.name + " " + slot.name() + " " + slot.type(),
                                            method.name + " at \"" + place.label + "\", " + slot.name() + ": "
                                                    + problem));
                        }
                    }));
            problems = List.copyOf(byVariable.values());
            known.put(roots, problems);
        }
        return problems;
    }

    private static Optional<String> problemWith(
            Slot slot, Place place, Set<Class<?>> testedByCallers, DeclaredTypes types) {
        if (!Throwable.class.isAssignableFrom(slot.erased())) {
            // A loop's variable is in scope too, and has the type of its elements.
            return slot.isLoop() ? Optional.empty() : types.problemWith(slot.type(), place.method.owner);
        }
        return Stream.of(List.of(slot.erased()), place.tested, testedByCallers)
                .flatMap(Collection::stream)
                .filter(type -> slot.needed() && slot.erased().isAssignableFrom(type) && !types.keepsClass(type))
                .findFirst()
                .map(type -> "it may be a " + type.getName()
                        + ", which later code tells from other exceptions, and which"
                        + " cannot be constructed again. Give that class a codec, or keep only what you need of it");
    }

    /** For each method that can be reached, the classes that its callers may test for once it has returned or thrown. */
    private Map<StoredMethod, Set<Class<?>>> testedByCallers(Set<StoredMethod> roots) {
        Map<StoredMethod, Set<Class<?>>> tested = new LinkedHashMap<>();
        rules.calls.reachableFrom(roots).forEach(method -> tested.put(method, new LinkedHashSet<>()));
        for (boolean grew = true; grew; ) {
            grew = false;
            for (Map.Entry<StoredMethod, Set<Class<?>>> caller : tested.entrySet()) {
                for (Place place : caller.getKey().places) {
                    for (StoredMethod callee : rules.calls.calleesAt(place)) {
                        Set<Class<?>> ofCallee = Objects.requireNonNull(tested.get(callee));
                        grew |= ofCallee.addAll(place.tested);
                        grew |= ofCallee.addAll(List.copyOf(caller.getValue()));
                    }
                }
            }
        }
        return tested;
    }
}
