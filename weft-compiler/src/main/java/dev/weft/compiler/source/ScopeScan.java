package dev.weft.compiler.source;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.BreakTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import dev.weft.compiler.model.DurableMethod.Loop;
import dev.weft.compiler.source.PatternBindings.Ending;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * Walks a method's body in the order that javac generates it, and keeps {@link LocalSlots} up to date, with the hidden
 * variables of each construct. The slots are only a forecast: the weaver checks them against the bytecode.
 */
class ScopeScan extends TreePathScanner<@Nullable Void, @Nullable Void> {
    private static final Set<Tree.Kind> STATEMENTS =
            Set.of(Tree.Kind.IF, Tree.Kind.FOR_LOOP, Tree.Kind.WHILE_LOOP, Tree.Kind.DO_WHILE_LOOP);

    final Trees trees;
    final TypeNames names;
    final LocalSlots slots;

    /** Whether an enclosing tree has already declared the pattern variables of the one in hand. */
    private boolean hoisted;

    ScopeScan(Trees trees, TypeNames names) {
        this.trees = trees;
        this.names = names;
        this.slots = new LocalSlots(names);
    }

    @Override
    public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
        if (tree == null || tree instanceof LambdaExpressionTree || tree instanceof ClassTree) {
            return null;
        }
        boolean wasHoisted = hoisted;
        boolean isOperator = tree instanceof BinaryTree || tree instanceof ConditionalExpressionTree;
        boolean hoists = !hoisted && (isOperator || STATEMENTS.contains(tree.getKind()));
        if (tree instanceof CaseTree && !hoisted && PatternBindings.patternOf(tree) != null) {
            PatternBindings.hoistedTo(tree).forEach(this::declarePattern); // They last to the end of the switch.
            hoisted = true;
            super.scan(tree, null);
        } else if (hoists) {
            List<Tree> patterns = PatternBindings.hoistedTo(tree);
            List<Tree> lasting = lasting(tree);
            patterns.stream().filter(lasting::contains).forEach(this::declarePattern);
            hoisted = true;
            slots.scoped(() -> {
                patterns.stream().filter(each -> !lasting.contains(each)).forEach(this::declarePattern);
                super.scan(tree, null);
            });
        } else if (tree instanceof BlockTree || tree instanceof ForLoopTree || tree instanceof CatchTree) {
            hoisted &= !(tree instanceof BlockTree);
            slots.scoped(() -> super.scan(tree, null));
        } else {
            super.scan(tree, null);
        }
        hoisted = wasHoisted;
        return null;
    }

    /** The bindings that stay in scope after a statement, as in {@code if (!(x instanceof T t)) return;}. */
    private List<Tree> lasting(Tree statement) {
        List<Tree> lasting;
        boolean unclear;
        if (statement instanceof IfTree choice) {
            Ending first = PatternBindings.ending(choice.getThenStatement());
            Ending second = PatternBindings.ending(choice.getElseStatement());
            List<Tree> ifTrue =
                    second == Ending.CAN ? List.of() : PatternBindings.matchedWhen(true, choice.getCondition());
            List<Tree> ifFalse =
                    first == Ending.CAN ? List.of() : PatternBindings.matchedWhen(false, choice.getCondition());
            lasting = first == second && first == Ending.CANNOT ? List.of() : ifTrue.isEmpty() ? ifFalse : ifTrue;
            unclear = first == Ending.UNCLEAR || second == Ending.UNCLEAR;
        } else {
            lasting = PatternBindings.matchedWhen(false, conditionOf(statement));
            unclear = !lasting.isEmpty() && PatternBindings.contains(statement, BreakTree.class::isInstance);
        }
        lasting = lasting.stream().filter(BindingPatternTree.class::isInstance).toList();
        if (!lasting.isEmpty() && (unclear || !(getCurrentPath().getLeaf() instanceof BlockTree))) {
            slots.loseTrack();
        }
        return lasting;
    }

    private static @Nullable Tree conditionOf(Tree loop) {
        return switch (loop.getKind()) {
            case WHILE_LOOP -> ((WhileLoopTree) loop).getCondition();
            case DO_WHILE_LOOP -> ((DoWhileLoopTree) loop).getCondition();
            case FOR_LOOP -> ((ForLoopTree) loop).getCondition();
            default -> null;
        };
    }

    private void declarePattern(Tree pattern) {
        if (PatternBindings.isRecordPattern(pattern)) {
            slots.skip(1);
        } else if (pattern instanceof BindingPatternTree binding
                && !binding.getVariable().getName().isEmpty()) {
            declare(binding.getVariable(), null);
        } else {
            slots.loseTrack();
        }
    }

    @Override
    public @Nullable Void visitBindingPattern(BindingPatternTree tree, @Nullable Void unused) {
        slots.assign(element(tree.getVariable()));
        return null;
    }

    @Override
    public @Nullable Void visitVariable(VariableTree tree, @Nullable Void unused) {
        Element element = declare(tree, null);
        scan(tree.getInitializer(), null);
        if (tree.getInitializer() != null || (element != null && element.getKind() != ElementKind.LOCAL_VARIABLE)) {
            slots.assign(element);
        }
        return null;
    }

    @Override
    public @Nullable Void visitAssignment(AssignmentTree tree, @Nullable Void unused) {
        super.visitAssignment(tree, null);
        ExpressionTree target = tree.getVariable();
        while (target instanceof ParenthesizedTree parenthesized) {
            target = parenthesized.getExpression();
        }
        slots.assign(element(target));
        return null;
    }

    @Override
    public @Nullable Void visitForLoop(ForLoopTree tree, @Nullable Void unused) {
        scan(tree.getInitializer(), null);
        scan(tree.getCondition(), null);
        scan(tree.getStatement(), null);
        return scan(tree.getUpdate(), null);
    }

    @Override
    public @Nullable Void visitEnhancedForLoop(EnhancedForLoopTree tree, @Nullable Void unused) {
        slots.scoped(() -> {
            slots.skip(1);
            scan(tree.getExpression(), null);
            TypeMirror source = type(tree.getExpression());
            Loop loop =
                    new Loop("java.lang.Iterable<" + names.stored(type(tree.getVariable())) + ">", "Ljava/util/List;");
            if (names.erasure(source).getKind() == TypeKind.ARRAY) {
                slots.skip(2);
                loop = new Loop(names.stored(source), names.descriptor(source));
            }
            slots.assign(declare(tree.getVariable(), loop));
            scan(tree.getStatement(), null);
        });
        return null;
    }

    @Override
    public @Nullable Void visitTry(TryTree tree, @Nullable Void unused) {
        slots.scoped(() -> {
            for (Tree resource : tree.getResources()) {
                slots.skip(resource instanceof VariableTree ? 0 : 1);
                scan(resource, null);
            }
            scan(tree.getBlock(), null);
        });
        scan(tree.getCatches(), null);
        return scan(tree.getFinallyBlock(), null);
    }

    @Override
    public @Nullable Void visitSwitch(SwitchTree tree, @Nullable Void unused) {
        slots.scoped(() -> scanSwitch(tree.getExpression(), tree.getCases(), 0));
        return null;
    }

    @Override
    public @Nullable Void visitSwitchExpression(SwitchExpressionTree tree, @Nullable Void unused) {
        // A handler empties the operand stack, so the result then travels in a slot.
        int result = PatternBindings.contains(tree, TryTree.class::isInstance) ? LocalSlots.size(type(tree)) : 0;
        slots.scoped(() -> scanSwitch(tree.getExpression(), tree.getCases(), result));
        return null;
    }

    private void scanSwitch(ExpressionTree selector, List<? extends CaseTree> cases, int resultSlots) {
        slots.scoped(() -> {
            slots.loseTrack(); // For variables inside the selector itself.
            scan(selector, null);
        });
        List<Tree> patterns = cases.stream()
                .map(PatternBindings::patternOf)
                .filter(Objects::nonNull)
                .toList();
        List<String> records = patterns.stream()
                .filter(PatternBindings::isRecordPattern)
                .map(pattern -> names.descriptor(type(pattern)))
                .toList();
        String type = names.descriptor(type(selector));
        Element selected = names.types().asElement(names.erasure(type(selector)));
        boolean plain = type.matches("[BCSI]|Ljava/lang/(Byte|Character|Short|Integer);")
                || (selected != null && selected.getKind() == ElementKind.ENUM);
        // javac folds the cases for one record into a switch of their own.
        if (Set.copyOf(records).size() < records.size()
                || (patterns.isEmpty() && !plain && !type.equals("Ljava/lang/String;"))) {
            slots.loseTrack();
        }
        boolean hasNull = cases.stream()
                .flatMap(branch -> branch.getExpressions().stream())
                .anyMatch(label -> label.getKind() == Tree.Kind.NULL_LITERAL);
        slots.skip((patterns.isEmpty() && plain && !hasNull ? 0 : 2) + resultSlots);
        scan(cases, null);
    }

    private @Nullable Element declare(VariableTree tree, @Nullable Loop loop) {
        Element element = element(tree);
        if (element != null) {
            // A later case of a switch is in the variable's scope, and has jumped over its initialiser.
            boolean initialised = tree.getInitializer() != null
                    && !(getCurrentPath().getParentPath().getLeaf() instanceof CaseTree);
            boolean certain = initialised || loop != null || element.getKind() == ElementKind.PARAMETER;
            slots.declare(element, tree.getName().toString(), element.asType(), certain, loop);
        }
        return element;
    }

    final @Nullable Element element(Tree tree) {
        return trees.getElement(new TreePath(getCurrentPath(), tree));
    }

    /** A tree that javac could not attribute counts as an {@code Object}; no class will be written anyway. */
    final TypeMirror type(Tree tree) {
        Element variable = tree instanceof VariableTree ? element(tree) : null;
        TypeMirror type =
                variable != null ? variable.asType() : trees.getTypeMirror(new TreePath(getCurrentPath(), tree));
        return type != null
                ? type
                : names.elements().getTypeElement("java.lang.Object").asType();
    }
}
