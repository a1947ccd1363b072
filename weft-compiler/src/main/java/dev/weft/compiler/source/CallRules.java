package dev.weft.compiler.source;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.weft.compiler.model.AnnotationNames;
import dev.weft.compiler.model.DurableMethod;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;

/** Checks where a suspending method may be called. Each check walks outwards from the call, and returns what is wrong with it. */
final class CallRules {
    private final Trees trees;
    private final SuspendingMethods marks;
    private final JdkCalls jdk;

    CallRules(Trees trees, SuspendingMethods marks, JdkCalls jdk) {
        this.jdk = jdk;
        this.trees = trees;
        this.marks = marks;
    }

    /** Checks a call, written or implied, of the suspending method that {@code callee} names. */
    Optional<String> checkCall(TreePath call, String callee) {
        boolean locked = false;
        TreePath inner = call;
        TreePath body = call.getParentPath();
        while (!isBody(body.getLeaf())) {
            locked |= body.getLeaf() instanceof SynchronizedTree block && block.getBlock() == inner.getLeaf();
            inner = body;
            body = body.getParentPath();
        }
        if (!maySuspend(body)) {
            if (isBlocking(body)) {
                return Optional.empty();
            }
            Optional<String> problem = body.getLeaf() instanceof LambdaExpressionTree
                    ? checkPlainFunction(body, callee, "lambda")
                    : Optional.of(callee + " suspends, " + advice(body));
            if (problem.isPresent()) {
                return problem;
            }
        }
        if (locked || isSynchronizedMethod(body)) {
            return Optional.of(callee + " suspends, which is not allowed in a synchronized "
                    + (locked ? "block" : "method")
                    + ": a monitor belongs to a thread, not to a coroutine. Move the call out of it, or use a"
                    + " dev.weft.sync.Mutex");
        }
        return Optional.empty();
    }

    /** Checks a reference to a suspending method. */
    Optional<String> checkReference(TreePath reference, String callee) {
        if (marks.isSuspendingFunction(trees.getTypeMirror(reference)) || isBlocking(reference)) {
            return Optional.empty();
        }
        return checkPlainFunction(reference, callee, "method reference");
    }

    /** A function whose interface is plain may suspend if the JDK call that takes it could be a suspending call. */
    private Optional<String> checkPlainFunction(TreePath function, String callee, String what) {
        Optional<TreePath> host = jdk.hostOf(function);
        if (host.isEmpty()) {
            return Optional.of(callee + " suspends, " + functionAdvice(function, callee, what));
        }
        TreePath body = host.get();
        while (!isBody(body.getLeaf())) {
            body = body.getParentPath();
        }
        if (body.getLeaf() instanceof MethodTree
                && SuspendingMethods.has(trees.getElement(body), DurableMethod.ANNOTATION)) {
            return Optional.of(callee + " suspends, but a @Durable method cannot store its place inside "
                    + jdk.nameOf(host.get()) + ". Write it out as a for loop, or as an if");
        }
        return jdk.checkPipeline(host.get())
                .map(problem -> callee + " suspends, " + problem)
                .or(() -> checkCall(host.get(), callee));
    }

    /** Whether code directly under this tree runs as a method of its own. A class stands for its initialisers. */
    static boolean isBody(Tree tree) {
        return tree instanceof MethodTree || tree instanceof LambdaExpressionTree || tree instanceof ClassTree;
    }

    private boolean maySuspend(TreePath body) {
        if (body.getLeaf() instanceof LambdaExpressionTree) {
            return marks.isSuspendingFunction(trees.getTypeMirror(body));
        }
        return trees.getElement(body) instanceof ExecutableElement method
                && (marks.suspends(method) || SuspendingMethods.has(method, AnnotationNames.ROOT));
    }

    private static boolean isSynchronizedMethod(TreePath body) {
        return body.getLeaf() instanceof MethodTree method
                && method.getModifiers().getFlags().contains(Modifier.SYNCHRONIZED);
    }

    private boolean isBlocking(TreePath start) {
        for (TreePath path = start; path != null; path = path.getParentPath()) {
            Tree tree = path.getLeaf();
            if ((tree instanceof MethodTree || tree instanceof ClassTree)
                    && SuspendingMethods.has(trees.getElement(path), AnnotationNames.BLOCKING)) {
                return true;
            }
            if ((tree instanceof LambdaExpressionTree || tree instanceof MemberReferenceTree)
                    && isBlockingArgument(path)) {
                return true;
            }
            if (tree instanceof ClassTree
                    && path.getParentPath().getLeaf() instanceof NewClassTree
                    && isBlockingArgument(path.getParentPath())) {
                return true;
            }
        }
        return false;
    }

    private boolean isBlockingArgument(TreePath value) {
        TreePath use = value.getParentPath();
        return switch (use.getLeaf().getKind()) {
            case PARENTHESIZED, TYPE_CAST, CONDITIONAL_EXPRESSION -> isBlockingArgument(use);
            case METHOD_INVOCATION ->
                isBlockingParameter(use, ((MethodInvocationTree) use.getLeaf()).getArguments(), value.getLeaf());
            case NEW_CLASS -> isBlockingParameter(use, ((NewClassTree) use.getLeaf()).getArguments(), value.getLeaf());
            default -> false;
        };
    }

    private boolean isBlockingParameter(TreePath call, List<? extends ExpressionTree> arguments, Tree argument) {
        int index = arguments.indexOf(argument);
        if (index < 0 || !(trees.getElement(call) instanceof ExecutableElement callee)) {
            return false;
        }
        List<? extends VariableElement> parameters = callee.getParameters();
        return !parameters.isEmpty()
                && SuspendingMethods.has(
                        parameters.get(Math.min(index, parameters.size() - 1)), AnnotationNames.BLOCKING);
    }

    private String advice(TreePath body) {
        if (!(trees.getElement(body) instanceof ExecutableElement method)) {
            return "which is not allowed in an initialiser. Move the call to a @Suspends method, or mark the class"
                    + " @Blocking to make the thread wait";
        }
        if (method.getKind() == ElementKind.CONSTRUCTOR) {
            return "which is not allowed in a constructor. Move the call to a static @Suspends factory method, or mark"
                    + " the constructor @Blocking to make its thread wait";
        }
        String name = method.getSimpleName().toString();
        return marks.plainOverridden(method)
                .map(plain -> "but " + name + " cannot, because it overrides the plain method "
                        + SuspendingMethods.display(plain)
                        + ". Mark " + name
                        + " @Blocking to make its thread wait, or move the call to a @Suspends method")
                .orElse("but " + name + " is a plain method. Mark " + name
                        + " @Suspends, or @Blocking to make its thread wait");
    }

    private String functionAdvice(TreePath function, String callee, String what) {
        Optional<TreePath> call = jdk.callTaking(function);
        String taker = call.map(jdk::ownerOf).orElse("");
        if (jdk.typeOf(function).equals("java.util.Comparator") || taker.equals("java.util.Comparator")) {
            return "but a comparator cannot. Compute each key first, in a map stage or a loop, and compare the results";
        }
        if (taker.equals("java.util.stream.Collectors")) {
            return "but a collector cannot. Make the call in a map stage, and collect its results";
        }
        String type = trees.getTypeMirror(function) instanceof DeclaredType declared
                ? declared.asElement().getSimpleName().toString()
                : "";
        boolean couldBePassed = call.isEmpty() && jdk.typeOf(function).startsWith("java.util.function.");
        // A generator has no thread that could wait.
        boolean yields = callee.endsWith(".yield") || callee.endsWith(".yieldAll");
        return "but this " + what + " implements " + (type.isEmpty() ? "an interface" : type)
                + ", whose method is plain. "
                + (couldBePassed
                        ? "Write it directly in the call to a collection, map, Optional or stream; use"
                        : "Use")
                + " an interface whose method is @Suspends; or "
                + (yields
                        ? "use a stackful body, which yields from under any frame"
                        : "move the " + what + " to a plain method marked @Blocking, to make its thread wait");
    }
}
