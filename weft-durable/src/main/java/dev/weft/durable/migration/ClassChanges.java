package dev.weft.durable.migration;

import dev.weft.durable.reflect.Reflection;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How stored objects map to today's classes. One thread fills it, and after that it is only read. */
public final class ClassChanges {
    private static final Pattern CLASS_NAME = Pattern.compile("[^<>,\\[\\] ?]+");

    private record Member(Class<?> owner, String name) {}

    private final Map<String, String> renames = new HashMap<>();
    private final Map<Class<?>, Map<String, Migrator>> migrators = new HashMap<>();
    private final Set<Member> droppedFields = new HashSet<>();
    private final Map<Member, Enum<?>> constants = new HashMap<>();

    /** The binary names in a type such as {@code java.util.List<shop.Item>}, and any other words. */
    public static Stream<String> namesIn(String type) {
        return CLASS_NAME.matcher(type).results().map(MatchResult::group);
    }

    public void renameClass(String formerName, Class<?> type) {
        renames.put(formerName, type.getName());
    }

    /** Throws {@link IllegalArgumentException} if the class stores no such field. */
    public void supplyField(Class<?> type, String field, Migrator migrator) {
        List<String> fields =
                Reflection.storedFields(type).stream().map(Field::getName).toList();
        if (!fields.contains(field)) {
            throw new IllegalArgumentException(
                    "migrateField names the field " + field + ", but " + type.getName() + " stores only " + fields);
        }
        migrators.computeIfAbsent(type, key -> new HashMap<>()).put(field, migrator);
    }

    public void dropField(Class<?> type, String field) {
        droppedFields.add(new Member(type, field));
    }

    public void renameConstant(String formerName, Enum<?> successor) {
        constants.put(new Member(successor.getDeclaringClass(), formerName), successor);
    }

    /** A stored type, with each class under today's name. */
    public String renamed(String type) {
        return renames.isEmpty()
                ? type
                : CLASS_NAME
                        .matcher(type)
                        .replaceAll(name -> Matcher.quoteReplacement(renames.getOrDefault(name.group(), name.group())));
    }

    public Map<String, Migrator> migratorsOf(Class<?> type) {
        return migrators.getOrDefault(type, Map.of());
    }

    /** Whether a field was dropped from this class, or from one that it extends. */
    public boolean isDropped(Class<?> type, String field) {
        return droppedFields.stream().anyMatch(each -> each.name.equals(field) && each.owner.isAssignableFrom(type));
    }

    public Optional<Enum<?>> successorOf(Class<?> type, String constant) {
        return Optional.ofNullable(constants.get(new Member(type, constant)));
    }
}
