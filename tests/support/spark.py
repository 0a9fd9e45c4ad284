"""A real Spark Connect server on loopback, with executors in processes of their own."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import psutil
import requests

from tests.support.services import program
from tests.support.waiting import free_port, is_listening, wait_until

# A test's jobs are so small that compiling them well costs more than it saves, and nobody reads their plans.
_JAVA = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -Xms600m -Xverify:none"
QUICK_START = {
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.cleaner.referenceTracking": "false",
    "spark.buffer.pageSize": "1m",  # or each task clears many megabytes for a few rows
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.maxPlanStringLength": "0",
    "spark.driver.extraJavaOptions": _JAVA,
    "spark.executor.extraJavaOptions": _JAVA,
}

# Of the routine messages, only those on tasks are read.
_LOGGING = """
appender.out.type = Console
appender.out.name = out
rootLogger.level = warn
rootLogger.appenderRef.out.ref = out
logger.tasks.name = org.apache.spark.scheduler.TaskSetManager
logger.tasks.level = info
"""


class Spark:
    def __init__(self, folder, options=QUICK_START, executor_mb=1024):
        program("java")
        home, self._port, self._ui_port = Path(find_spec("pyspark").origin).parent, free_port(), free_port()
        self.url, self.log = f"sc://127.0.0.1:{self._port}", folder / "spark.log"
        options = options | {
            "spark.connect.grpc.binding.address": "127.0.0.1",
            "spark.connect.grpc.binding.port": self._port,
            "spark.driver.host": "127.0.0.1",
            "spark.executor.memory": f"{executor_mb}m",
            "spark.local.dir": folder,
            "spark.locality.wait": "0",
            "spark.ui.port": self._ui_port,
        }
        (folder / "log4j2.properties").write_text(_LOGGING)
        environment = {
            "SPARK_CONF_DIR": str(folder),
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "SPARK_HOME": str(home),
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
            "SPARK_SCALA_VERSION": "2.13",
            "PYSPARK_PYTHON": sys.executable,
        }
        command = [
            home / "bin" / "spark-submit",
            *("--master", f"local-cluster[2,1,{executor_mb}]"),
            *(word for name, value in options.items() for word in ("--conf", f"{name}={value}")),
            *("--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"),
        ]
        with self.log.open("w") as log:
            self.process = psutil.Popen(command, env=environment, cwd=folder, stdout=log, stderr=subprocess.STDOUT)
        wait_until(lambda: self.process.poll() is not None or (is_listening(self._port) and len(self.executors()) == 2))
        assert self.process.poll() is None, self.log.read_text()

    def executors(self):
        found = []
        for child in self.process.children():
            with suppress(psutil.Error):
                if "org.apache.spark.executor.CoarseGrainedExecutorBackend" in child.cmdline():
                    found.append(child)
        return found

    def unfinished_tasks(self, executor):
        """Each as its number and its stage. From the log, since the monitoring API's count can be stale."""
        number, log = (words := executor.cmdline())[words.index("--executor-id") + 1], self.log.read_text()
        task = r"task (\d+)\.0 in stage ([\d.]+) "
        started = re.findall(rf"Starting {task}\(TID \d+\) \([\d.]+, ?executor {number},", log)
        return set(started) - set(re.findall(f"(?:Finished|Lost) {task}", log))

    def has_redone(self, task, stage):
        """As the task's next attempt or, if its input was lost with the executor, in the stage's next attempt."""
        number, attempt = stage.split(".")
        again = rf"{task}\.1 in stage {number}\.{attempt}|\d+\.0 in stage {number}\.{int(attempt) + 1}"
        return bool(re.search(f"Finished task ({again}) ", self.log.read_text()))

    def status(self, route):
        """From Spark's monitoring API."""
        api = f"http://127.0.0.1:{self._ui_port}/api/v1/applications"
        return requests.get(f"{api}/{requests.get(api).json()[0]['id']}/{route}").json()

    def kill(self):
        with suppress(psutil.NoSuchProcess):
            for process in [self.process, *self.process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()
