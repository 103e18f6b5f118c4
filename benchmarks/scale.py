"""Time and memory from 100 to 1,000 submissions, and the cost of a run in which nothing has changed."""

from benchmarks.harness import FIRST, measure, sample_works, scratch_course, submit


def main() -> None:
    print("| Submissions | Seconds each | Peak PSS, MB | Summed RSS, MB | First run, s | Unchanged, s |")
    print("|---|---|---|---|---|---|")
    command = ["grader", "grade", FIRST]
    runs, reruns = {}, {}
    for count in (100, 1000):
        with scratch_course(FIRST) as course:
            for number, work in enumerate(sample_works(course, FIRST, count)):
                submit(course, FIRST, number, work)
            runs[count] = first = measure(command, course.root, memory=True)
            reruns[count] = measure(command, course.root).seconds
        if not first.output.startswith(f"{count} graded"):
            raise SystemExit(first.output)
        figures = (
            f"{first.seconds / count:.3f} | {first.pss_mb:.0f} | {first.rss_mb:.0f} | {first.seconds:.1f}"
        )
        print(f"| {count} | {figures} | {reruns[count]:.1f} |", flush=True)
    targets = {
        "time each grows by less than 20%": runs[1000].seconds / 10 < 1.2 * runs[100].seconds,
        "peak memory grows by less than 20%": runs[1000].pss_mb < 1.2 * runs[100].pss_mb,
        "the process tree stays under 3 GB": runs[1000].pss_mb < 3000,
        "an unchanged run takes under a tenth": all(reruns[n] < runs[n].seconds / 10 for n in runs),
    }
    raise SystemExit("; ".join(f"Missed: {name}" for name, met in targets.items() if not met) or None)


if __name__ == "__main__":
    main()
