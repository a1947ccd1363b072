package dev.weft.compiler.source;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreeScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where javac puts the variables of patterns. It hoists them to the outermost statement or operator that has no block
 * between it and them. Record patterns are newer than the API that this is compiled against, so they go by name.
 */
final class PatternBindings {
    /** Whether a statement can end normally. */
    enum Ending {
        CAN,
        CANNOT,
        UNCLEAR
    }

    private PatternBindings() {}

    /** The patterns that are hoisted to {@code tree}, in order. A record pattern takes a slot, as a binding does. */
    static List<Tree> hoistedTo(Tree tree) {
        List<Tree> patterns = new ArrayList<>();
        if (isPattern(tree)) {
            patterns.add(tree);
            unroll(tree, patterns);
        } else if (!(tree instanceof BlockTree || tree instanceof LambdaExpressionTree || tree instanceof ClassTree)) {
            children(tree).forEach(child -> patterns.addAll(hoistedTo(child)));
        }
        return patterns;
    }

    /** javac tests all the components of a record before it looks inside any. */
    private static void unroll(Tree pattern, List<Tree> patterns) {
        List<Tree> components =
                children(pattern).stream().filter(PatternBindings::isPattern).toList();
        patterns.addAll(components);
        components.forEach(component -> unroll(component, patterns));
    }

    static boolean isRecordPattern(Tree tree) {
        return tree.getKind().name().equals("DECONSTRUCTION_PATTERN");
    }

    static boolean isPattern(Tree tree) {
        return tree instanceof BindingPatternTree
                || isRecordPattern(tree)
                || tree.getKind().name().equals("ANY_PATTERN");
    }

    /** The pattern that a case matches, if it has one. */
    static @Nullable Tree patternOf(Tree label) {
        for (Tree child : children(label)) {
            if (isPattern(child)) {
                return child;
            }
            if (child.getKind().name().endsWith("PATTERN_CASE_LABEL")
                    || child.getKind().name().endsWith("_PATTERN")) {
                return patternOf(child);
            }
        }
        return null;
    }

    /** The patterns that have matched if a condition comes out this way. */
    static List<Tree> matchedWhen(boolean outcome, @Nullable Tree condition) {
        List<Tree> patterns = new ArrayList<>();
        if (condition instanceof ParenthesizedTree parenthesized) {
            return matchedWhen(outcome, parenthesized.getExpression());
        } else if (condition instanceof UnaryTree not && not.getKind() == Tree.Kind.LOGICAL_COMPLEMENT) {
            return matchedWhen(!outcome, not.getExpression());
        } else if (condition instanceof InstanceOfTree test && outcome && test.getPattern() != null) {
            return hoistedTo(test.getPattern());
        } else if (condition instanceof BinaryTree binary
                && binary.getKind() == (outcome ? Tree.Kind.CONDITIONAL_AND : Tree.Kind.CONDITIONAL_OR)) {
            patterns.addAll(matchedWhen(outcome, binary.getLeftOperand()));
            patterns.addAll(matchedWhen(outcome, binary.getRightOperand()));
        }
        return patterns;
    }

    static Ending ending(@Nullable Tree statement) {
        if (statement instanceof BlockTree block && !block.getStatements().isEmpty()) {
            return ending(block.getStatements().get(block.getStatements().size() - 1));
        }
        if (statement instanceof IfTree choice) {
            Ending first = ending(choice.getThenStatement());
            Ending second = ending(choice.getElseStatement());
            return first == Ending.CAN || second == Ending.CAN ? Ending.CAN : first == second ? first : Ending.UNCLEAR;
        }
        return switch (statement == null ? Tree.Kind.EMPTY_STATEMENT : statement.getKind()) {
            case RETURN, THROW, BREAK, CONTINUE, YIELD -> Ending.CANNOT;
            case EMPTY_STATEMENT, BLOCK, VARIABLE, EXPRESSION_STATEMENT, ENHANCED_FOR_LOOP, ASSERT -> Ending.CAN;
            default -> Ending.UNCLEAR;
        };
    }

    /** Whether a tree or anything in it passes a test. Lambdas and classes are methods of their own. */
    static boolean contains(Tree tree, Predicate<Tree> test) {
        return !(tree instanceof LambdaExpressionTree || tree instanceof ClassTree)
                && (test.test(tree) || children(tree).stream().anyMatch(child -> contains(child, test)));
    }

    static List<Tree> children(Tree tree) {
        List<Tree> children = new ArrayList<>();
        tree.accept(
                new TreeScanner<@Nullable Void, @Nullable Void>() {
                    @Override
                    public @Nullable Void scan(@Nullable Tree child, @Nullable Void unused) {
                        if (child != null) {
                            children.add(child);
                        }
                        return null;
                    }
                },
                null);
        return children;
    }
}
