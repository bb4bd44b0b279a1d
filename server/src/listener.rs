//! A bound port, and the addresses by which it is reached.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use tokio::net::TcpListener;

use crate::connections::{Site, accept_forever};

/// A process that was just killed takes a moment to let go of its port.
const PORT_PATIENCE: Duration = Duration::from_millis(700);

/// A port that is bound, and not yet served.
#[derive(Debug)]
pub struct Listener {
    socket: TcpListener,
    address: SocketAddr,
}

impl Listener {
    /// Binds `HOST:PORT`. If the port is in use, it waits a moment and tries once more.
    pub async fn bind(address: &str) -> io::Result<Self> {
        match TcpListener::bind(address).await {
            Err(error) if error.kind() == ErrorKind::AddrInUse => {
                tokio::time::sleep(PORT_PATIENCE).await;
                Self::of(TcpListener::bind(address).await?)
            }
            bound => Self::of(bound?),
        }
    }

    /// Binds `HOST:PORT`, or else any free port on loopback.
    pub async fn bind_or_any(address: &str) -> io::Result<Self> {
        match TcpListener::bind(address).await {
            Ok(socket) => Self::of(socket),
            Err(_) => Self::of(TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?),
        }
    }

    fn of(socket: TcpListener) -> io::Result<Self> {
        Ok(Self { address: socket.local_addr()?, socket })
    }

    /// The address that is bound.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where a browser finds the port: first from this machine, then from its home networks if
    /// it listens on every interface.
    pub fn reachable_addresses(&self) -> Vec<SocketAddr> {
        let others = if self.address.ip().is_unspecified() { home_network_ips() } else { Vec::new() };
        let others = others.into_iter().map(|ip| SocketAddr::new(ip, self.address.port()));
        std::iter::once(self.address_from_here()).chain(others).collect()
    }

    /// Serves the game alone, at `/play`, until the future is dropped.
    pub async fn serve_game(self) {
        self.serve(Site::Plain(leapcount_web::game_site())).await
    }

    pub(crate) async fn serve(self, site: Site) {
        accept_forever(self.socket, site).await
    }

    /// How this machine reaches the port.
    pub(crate) fn address_from_here(&self) -> SocketAddr {
        let ip = match self.address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            _ => return self.address,
        };
        SocketAddr::new(ip, self.address.port())
    }
}

/// From the highest down, since 192.168.x.x is the likeliest to be the one that a phone is on.
fn home_network_ips() -> Vec<IpAddr> {
    let networks = sysinfo::Networks::new_with_refreshed_list();
    let ips = networks.values().flat_map(|network| network.ip_networks()).map(|network| network.addr);
    let mut ips: Vec<IpAddr> = ips.filter(|ip| matches!(ip, IpAddr::V4(ip) if ip.is_private())).collect();
    ips.sort_by(|a, b| b.cmp(a));
    ips
}
