//! A Job Object: a process and all its descendants, none of which can leave.
#![allow(unsafe_code)]

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::Child;
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{FALSE, HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    OpenProcess, OpenThread, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, ResumeThread,
    THREAD_SUSPEND_RESUME, WaitForSingleObject,
};

/// More processes than this are not looked at.
const MAX_MEMBERS: usize = 1024;
/// The longest wait for killed processes to let go of their files.
const ENDING: Duration = Duration::from_secs(2);

pub(super) struct Job(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its list.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_MEMBERS],
}

/// # Safety
/// The handle is a call's failure, or is new and has no other owner.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: by the caller's word.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == FALSE { Err(io::Error::last_os_error()) } else { Ok(()) }
}

impl Job {
    /// Its processes end when it is closed, even by our own death, and a crash shows no dialog.
    pub fn new() -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let size = size_of_val(&limits) as u32;
        // SAFETY: the handle is new, and the structure is the one that its class names.
        unsafe {
            let job = own(CreateJobObjectW(null(), null()))?;
            let class = JobObjectExtendedLimitInformation;
            check(SetInformationJobObject(
                job.as_raw_handle(),
                class,
                (&raw const limits).cast(),
                size,
            ))?;
            Ok(Self(job))
        }
    }

    /// Takes in a process that was started suspended, and lets it run.
    pub fn adopt_and_resume(&self, child: &Child) -> io::Result<()> {
        let mut entry =
            THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
        // SAFETY: every handle is open for as long as it is used, and the entry tells its size.
        unsafe {
            check(AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle()))?;
            // The standard library does not keep the handle of the process's one thread.
            let threads = own(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
            check(Thread32First(threads.as_raw_handle(), &raw mut entry))?;
            while entry.th32OwnerProcessID != child.id() {
                check(Thread32Next(threads.as_raw_handle(), &raw mut entry))?;
            }
            let thread = own(OpenThread(THREAD_SUSPEND_RESUME, FALSE, entry.th32ThreadID))?;
            check((ResumeThread(thread.as_raw_handle()) != u32::MAX).into())
        }
    }

    fn members(&self) -> Vec<OwnedHandle> {
        let mut members = Members { assigned: 0, listed: 0, ids: [0; MAX_MEMBERS] };
        let size = size_of::<Members>() as u32;
        let class = JobObjectBasicProcessIdList;
        // SAFETY: it writes no more than the size that it is told. A failure lists none or some.
        unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                class,
                (&raw mut members).cast(),
                size,
                null_mut(),
            )
        };
        let rights = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_SYNCHRONIZE;
        // SAFETY: each handle is new.
        let open = |&id: &usize| unsafe { own(OpenProcess(rights, FALSE, id as u32)).ok() };
        members.ids.iter().take(members.listed as usize).filter_map(open).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.members().is_empty()
    }

    /// The sum of its processes' working sets, or the peak of one if that is more. The job's own
    /// count is of memory that was asked for, used or not, which Linux's is not.
    pub fn bytes_in_use(&self) -> u64 {
        let mut sum = 0;
        let mut peak = 0;
        for process in self.members() {
            let mut counters = PROCESS_MEMORY_COUNTERS::default();
            let size = size_of_val(&counters) as u32;
            // SAFETY: it writes no more than the size that it is told. A failure leaves 0.
            unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &raw mut counters, size) };
            sum += counters.WorkingSetSize;
            peak = peak.max(counters.PeakWorkingSetSize);
        }
        sum.max(peak) as u64
    }

    /// That of all its processes, living or not.
    pub fn processor_time(&self) -> Duration {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let size = size_of_val(&account) as u32;
        let class = JobObjectBasicAccountingInformation;
        let job = self.0.as_raw_handle();
        // SAFETY: it writes no more than the size that it is told. A failure leaves 0.
        unsafe {
            QueryInformationJobObject(job, class, (&raw mut account).cast(), size, null_mut())
        };
        Duration::from_nanos(100 * (account.TotalUserTime + account.TotalKernelTime) as u64)
    }

    /// Kills them all, and waits until they are gone.
    pub fn end(&self) {
        let members = self.members();
        let deadline = Instant::now() + ENDING;
        // SAFETY: the handles are open.
        unsafe {
            TerminateJobObject(self.0.as_raw_handle(), 1);
            for process in members {
                let left = deadline.saturating_duration_since(Instant::now());
                WaitForSingleObject(process.as_raw_handle(), left.as_millis() as u32);
            }
        }
    }
}
